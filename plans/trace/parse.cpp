#include "plans/trace/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "plans/trace/constants.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::trace {
namespace {

/// Reads the call on one line.
class LineReader {
 public:
  explicit LineReader(std::string_view line) : rest_(line) {}

  Call call(std::uint64_t position) {
    Call read{.number = position};
    if (take("[thread")) read.thread = static_cast<std::uint32_t>(number_before("]"));
    if (take("[returns after")) read.returns_after = position + number_before("more]");
    if (take("[repeated for")) read.pause_ms = static_cast<std::uint32_t>(number_before("ms]"));
    const std::string_view name = word();
    const auto function = function_named(name);
    if (!function) throw InputError(fmt::format("no call is named '{}'", name));
    read.function = *function;
    expect("(");
    read.args = values_until(")");
    if (take("=")) read.result = value();
    if (!trimmed(rest_).empty()) throw InputError(fmt::format("'{}' follows the call", rest_));
    require_well_formed(read);
    return read;
  }

 private:
  bool take(std::string_view text) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void expect(std::string_view text) {
    if (!take(text)) throw InputError(fmt::format("'{}' is missing before '{:.20}'", text, rest_));
  }

  std::string_view word() {
    rest_ = trimmed(rest_);
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" ,(){}<>|=@]"));
    rest_.remove_prefix(found.size());
    return found;
  }

  static Word number_of(std::string_view text, int base = 10) {
    if (const auto constant = constant_named(text)) return *constant;
    if (text.starts_with('-')) return -number_of(text.substr(1));
    if (text.starts_with("0x")) return number_of(text.substr(2), 16);
    Word number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    if (error != std::errc{} || end != text.end())
      throw InputError(fmt::format("'{}' is no number and no constant", text));
    return number;
  }

  Word number_before(std::string_view closer) {
    const Word number = number_of(word());
    expect(closer);
    return number;
  }

  static Object object_named(std::string_view name) {
    const std::size_t digits = name.find_first_of("0123456789");
    for (std::size_t kind = 1; digits != std::string_view::npos && kind < kind_count; ++kind) {
      if (name.substr(0, digits) == name_of(static_cast<Kind>(kind)))
        return {static_cast<Kind>(kind),
                static_cast<std::uint32_t>(number_of(name.substr(digits)))};
    }
    return {};
  }

  std::vector<Arg> values_until(std::string_view closer) {
    std::vector<Arg> values;
    while (!take(closer)) {
      if (!values.empty()) expect(",");
      values.push_back(value());
    }
    return values;
  }

  /// The first name tells the structure. Its fields that are left out are null.
  Arg named_fields() {
    const auto fields =
        fields_of(type_named(rest_.starts_with("origin") ? "cl_buffer_region" : "cl_image_desc"));
    std::vector<Arg> values(fields.size());
    do {
      take(".");
      const std::string_view name = word();
      const auto field = std::ranges::find(fields, name, &Field::name);
      if (field == fields.end()) throw InputError(fmt::format("no field is named '{}'", name));
      expect("=");
      values[static_cast<std::size_t>(field - fields.begin())] = value();
    } while (take(","));
    expect("}");
    return Arg::list(std::move(values));
  }

  Data bytes() {
    const std::string_view digits = word();
    Bytes read;
    for (std::size_t at = 0; at < digits.size(); at += 2)
      read.push_back(static_cast<std::uint8_t>(number_of(digits.substr(at, 2), 16)));
    expect(">");
    return Data(read);
  }

  Arg text() {
    std::string read;
    for (; !rest_.starts_with('"'); rest_.remove_prefix(1)) {
      const bool is_escaped = rest_.starts_with('\\');
      if (is_escaped) rest_.remove_prefix(1);
      if (rest_.empty()) throw InputError("a text does not end");
      read += is_escaped && rest_.front() == 'n' ? '\n' : rest_.front();
    }
    rest_.remove_prefix(1);
    return Arg::text(read);
  }

  Arg value() {
    if (take("{.")) return named_fields();
    if (take("{")) return Arg::list(values_until("}"));
    if (take("<")) return Arg::of(bytes());
    if (take("\"")) return text();
    if (take("binary of")) return Arg(object_named(word())).with({});
    const std::string_view first = word();
    if (first == "NULL") return {};
    if (first == "&error" || first == "user_data") return 1;
    if (first.starts_with('&')) {
      const Object made = object_named(first.substr(1));
      return made ? Arg::list({made}) : Arg::list({});
    }
    if (const Object object = object_named(first)) {
      Arg pointer(object, take("+") ? number_of(word()) : 0);
      std::vector<Arg> address;
      if (take("@")) address.emplace_back((Word{object.number} << 32) + number_of(word()));
      if (take("<")) return pointer.with(std::move(address), bytes());
      return object.kind == Kind::host && pointer.number == 0 ? pointer.with(address) : pointer;
    }
    Word number = number_of(first);
    while (take("|")) number |= number_of(word());
    return number;
  }

  std::string_view rest_;
};

}  // namespace

Trace parse_listing(std::string_view text, const std::string& file) {
  Trace trace;
  for (std::size_t line_number = 1; !text.empty(); ++line_number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (trimmed(line).empty() || line.starts_with("//")) continue;
    try {
      trace.calls.push_back(LineReader(line).call(trace.calls.size() + 1));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file, line_number, error.what()));
    }
  }
  return trace;
}

}  // namespace clbench::trace
