#include "workloads/afm/xyz.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::workloads::afm {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t max_xyz_columns = 1000;

template <class Number>
std::optional<Number> whole_word_as(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return number;
}

/// Mathematica, and so QM9, writes 2.5e-6 as 2.5*^-6. Fortran may write 2.5D-6.
std::optional<double> real_in(std::string_view word) {
  std::string plain = boost::to_lower_copy(std::string(word));
  boost::replace_first(plain, "*^", "e");
  boost::replace_first(plain, "d", "e");
  return whole_word_as<double>(plain);
}

std::string quoted_word(std::string_view word) {
  return "'" + printable_line(word.substr(0, 40)) + "'";
}

/// The value of `key=value` or `key="some values"` in a lower-case comment line.
std::optional<std::string_view> comment_value(std::string_view comment, const std::string& key) {
  const std::size_t found = comment.find(key + "=");
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = comment.substr(found + key.size() + 1);
  if (rest.starts_with('"')) return rest.substr(1, rest.find('"', 1) - 1);
  return rest.substr(0, rest.find_first_of(" \t"));
}

struct Columns {
  std::size_t element = 0;
  std::size_t position = 1;
  std::optional<std::size_t> charge = 4;
};

class XyzParser {
 public:
  XyzParser(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  Sample sample() {
    const Words first = next_words();
    const auto count = whole_word_as<std::size_t>(first.empty() ? "" : first[0]);
    if (!count || first.size() > 3) throw error("the file must start with its number of atoms");
    if (*count == 0 || *count > max_xyz_atoms) {
      throw error(fmt::format("the number of atoms must be from 1 to {}", max_xyz_atoms));
    }
    const std::string comment = boost::to_lower_copy(std::string(next_line()));
    const Columns columns = columns_in(comment);
    Sample sample{.cell = cell_in(comment)};
    while (sample.atoms.size() < *count) {
      const Words words = next_words();
      if (words.empty()) {
        throw error(
            fmt::format("the file ends after {} of its {} atoms; the line after the count "
                        "is a comment",
                        sample.atoms.size(), *count));
      }
      sample.atoms.push_back(atom_in(words, columns));
    }
    // QM9 goes on with a line of frequencies.
    const Words more = next_words();
    if (more.size() > 3 && !(real_in(more[0]) && more[0].find('.') != std::string_view::npos &&
                             columns.element == 0)) {
      throw error(fmt::format("more atoms than the {} announced", *count));
    }
    return sample;
  }

 private:
  InputError error(const std::string& cause) const {
    return InputError(fmt::format("{}:{}: {}", file_, std::max<std::size_t>(line_, 1), cause));
  }

  std::string_view next_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
    ++line_;
    return line;
  }

  /// Those of the next line that has any; none at the file's end.
  Words next_words() {
    Words words;
    while (words.empty() && !rest_.empty()) {
      const std::string_view line = next_line();
      words = split(line.substr(0, line.find('#')), " \t");
    }
    return words;
  }

  double number(std::string_view word, const char* what, double limit) const {
    const auto value = real_in(word);
    if (!value || !(std::abs(*value) <= limit)) {
      throw error(fmt::format("{} must be a number from -{} to {}, not {}", what, limit, limit,
                              quoted_word(word)));
    }
    return *value;
  }

  /// ASE lists its columns as `Properties=species:S:1:pos:R:3:...`.
  Columns columns_in(std::string_view comment) const {
    const auto properties = comment_value(comment, "properties");
    if (!properties) return {};
    const Words fields = split(*properties, ":");
    Columns columns{.charge = std::nullopt};
    for (std::size_t i = 0, column = 0; i < fields.size(); i += 3) {
      const auto width = whole_word_as<std::size_t>(i + 2 < fields.size() ? fields[i + 2] : "");
      if (!width || *width > max_xyz_columns) {
        throw error("Properties must be a list of name:type:columns");
      }
      if (fields[i] == "species") columns.element = column;
      if (fields[i] == "pos") columns.position = column;
      // Computed charges, where a file has both, replace the initial guess.
      if (fields[i] == "charge" || fields[i] == "charges" ||
          (fields[i] == "initial_charges" && !columns.charge)) {
        columns.charge = column;
      }
      column += *width;
    }
    return columns;
  }

  std::optional<std::array<Vector, 2>> cell_in(std::string_view comment) const {
    const Words words = split(comment_value(comment, "lattice").value_or(""), " \t,");
    if (words.size() != 9) return std::nullopt;
    std::array<Vector, 2> cell{};
    for (std::size_t i = 0; i < 6; ++i) {
      cell[i / 3][i % 3] = number(words[i], "each part of Lattice", max_coordinate);
    }
    return cell;
  }

  Atom atom_in(const Words& words, const Columns& columns) const {
    if (words.size() <= std::max(columns.element, columns.position + 2)) {
      throw error("an atom needs its element, x, y and z, with spaces or tabs between them");
    }
    const auto element = element_named(words[columns.element]);
    if (!element) {
      throw error(fmt::format("no parameters for the element {}; there are some for {}",
                              quoted_word(words[columns.element]), known_elements()));
    }
    Atom atom{*element};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      atom.position[axis] = number(words[columns.position + axis], "a coordinate", max_coordinate);
    }
    if (columns.charge && *columns.charge < words.size()) {
      atom.charge = number(words[*columns.charge], "a charge", max_charge);
    }
    return atom;
  }

  std::string_view rest_;
  std::string file_;
  std::size_t line_ = 0;
};

}  // namespace

Sample parse_xyz(std::string_view text, const std::string& file) {
  return XyzParser(text, file).sample();
}

}  // namespace clbench::workloads::afm
