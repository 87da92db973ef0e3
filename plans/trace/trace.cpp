#include "plans/trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::trace {

struct Arg::Contents {
  std::vector<Arg> items;
  Data data;
};

namespace {

// These are never destroyed, because programs call OpenCL from their exit handlers.
const Arg& null_arg() {
  static const Arg& none = *new Arg;
  return none;
}

const Data& no_data() {
  static const Data& none = *new Data;
  return none;
}

void visit_objects(const Arg& arg, const std::function<void(Object)>& visit) {
  if (arg.object) visit(arg.object);
  for (const Arg& item : arg.items()) visit_objects(item, visit);
}

bool is_made_by(const Parameter& parameter, const Arg& arg) {
  return parameter.creates || (parameter.form == Form::memory && !parameter.points_only &&
                               arg.object.kind == Kind::host);
}

bool is_pointer(const Arg& arg) {
  const Kind kind = arg.object.kind;
  return kind == Kind::none || kind == Kind::svm || kind == Kind::host || kind == Kind::mapping;
}

bool fits(const Type& type, const Arg& arg) {
  switch (type.is) {
    case Type::Class::number:
      return !arg.object && !arg.has_contents();
    case Type::Class::handle:
      return !arg.object || arg.object.kind == type.kind;
    case Type::Class::pointer:
      return is_pointer(arg);
    case Type::Class::text:
      return !arg.object;
    case Type::Class::binary:
      return !arg.object || arg.object.kind == Kind::program;
    case Type::Class::structure:
      const auto fields = fields_of(type);
      return arg.is_null() ||
             std::equal(fields.begin(), fields.end(), arg.items().begin(), arg.items().end(),
                        [](const Field& field, const Arg& item) { return fits(field.type, item); });
  }
  return false;
}

bool fits(const Call& call, std::size_t position) {
  const Parameter& parameter = call.prototype().parameters[position];
  const Arg& arg = call.args[position];
  const auto items = arg.items();
  switch (parameter.form) {
    case Form::scalar:
    case Form::callback:
      return fits(parameter.type, arg);
    case Form::array:
      // An array that could not be read has a number and no contents.
      return !arg.object &&
             (!arg.has_contents() || items.size() == call.length_of(position) ||
              (parameter.direction == Direction::out && items.size() < call.length_of(position))) &&
             std::all_of(items.begin(), items.end(),
                         [&](const Arg& item) { return fits(parameter.type, item); });
    case Form::properties:
      return !arg.has_contents() || (!items.empty() && items.back().is_null());
    case Form::bytes:
    case Form::argument:
      return !arg.has_contents() || arg.data().size() == call.length_of(position);
    case Form::memory:
      return is_pointer(arg) && (!is_made_by(parameter, arg) || arg.number == 0);
    default:
      return true;
  }
}

}  // namespace

std::optional<Word> DeviceInfo::number(unsigned query) const {
  const auto found = numbers.find(query);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

bool DeviceInfo::has(std::string_view extension) const {
  const auto names = split(extensions, " ");
  return std::find(names.begin(), names.end(), extension) != names.end();
}

Word key_of_module(const std::string& file) {
  std::error_code missing;
  std::string page(4096, '\0');
  if (!std::filesystem::is_regular_file(file, missing)) return 0;
  std::ifstream(file, std::ios::binary).read(page.data(), std::ssize(page));
  return page.starts_with("\177ELF") ? hash64(page) : 0;
}

Data::Data(std::span<const std::uint8_t> bytes) {
  if (bytes.size() > most_plain) {
    snapshot_ = std::make_shared<const Snapshot>(snapshot_of(bytes));
  } else if (!bytes.empty()) {
    plain_ = std::make_shared<const Bytes>(bytes.begin(), bytes.end());
  }
}

Data::Data(Snapshot snapshot) : snapshot_(std::make_shared<const Snapshot>(std::move(snapshot))) {}

Bytes Data::bytes() const { return snapshot_ ? memory_of(*snapshot_) : bytes_of_each(plain()); }

std::string Data::text() const { return std::string(chars_of(bytes())); }

std::span<const std::uint8_t> Data::plain() const {
  return plain_ ? *plain_ : std::span<const std::uint8_t>();
}

Arg Arg::list(std::vector<Arg> items) { return Arg().with(std::move(items)); }

Arg Arg::of(Data data) { return Arg().with({}, std::move(data)); }

Arg Arg::text(std::string_view text) {
  return of(Data(std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size())));
}

Arg Arg::with(std::vector<Arg> items, Data data) const {
  Arg arg(object, number);
  arg.contents_ = std::make_shared<const Contents>(Contents{std::move(items), std::move(data)});
  return arg;
}

std::span<const Arg> Arg::items() const {
  return contents_ ? contents_->items : std::span<const Arg>();
}

const Arg& Arg::item(std::size_t index) const {
  return contents_ && index < contents_->items.size() ? contents_->items[index] : null_arg();
}

const Data& Arg::data() const { return contents_ ? contents_->data : no_data(); }

const Arg& Call::operator[](std::string_view parameter) const {
  const auto position = prototype().find(parameter);
  return position ? args[*position] : null_arg();
}

Arg& Call::at(std::string_view parameter) { return args.at(prototype().find(parameter).value()); }

bool Call::blocks() const {
  const Prototype& entry = prototype();
  return entry.action == Action::wait || (entry.blocking && args[*entry.blocking].number != 0);
}

std::span<const Arg> Call::wait_list() const {
  const auto position = prototype().wait_list;
  return position ? args[*position].items() : std::span<const Arg>();
}

Object Call::event() const {
  const auto position = prototype().event;
  return position ? args[*position].item(0).object : Object();
}

Word Call::length_of(std::size_t position) const {
  const Parameter& parameter = prototype().parameters[position];
  return parameter.length ? args[*parameter.length].number : parameter.fixed_length;
}

void for_each_made(const Call& call, const std::function<void(Object)>& visit) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (is_made_by(parameters[i], call.args[i])) visit_objects(call.args[i], visit);
  }
  if (call.result.object) visit(call.result.object);
}

void for_each_used(const Call& call, const std::function<void(Object)>& visit) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].form == Form::answer && parameters[i].direction == Direction::out) continue;
    if (!is_made_by(parameters[i], call.args[i])) visit_objects(call.args[i], visit);
  }
}

void for_each_step(const Trace& trace, const std::function<void(std::size_t)>& begins,
                   const std::function<void(std::size_t)>& returns) {
  std::set<std::pair<std::uint64_t, std::size_t>> open;
  for (std::size_t i = 0; i < trace.calls.size(); ++i) {
    const Call& call = trace.calls[i];
    for (; !open.empty() && open.begin()->first < call.number; open.erase(open.begin()))
      returns(open.begin()->second);
    begins(i);
    if (call.returns_after == 0) {
      returns(i);
    } else {
      open.emplace(call.returns_after, i);
    }
  }
  for (const auto& [last, position] : open) returns(position);
}

std::array<std::uint32_t, kind_count> highest_numbers(const Trace& trace) {
  std::array<std::uint32_t, kind_count> highest{};
  const std::function<void(Object)> raise = [&](Object object) {
    auto& number = highest.at(static_cast<std::size_t>(object.kind));
    number = std::max(number, object.number);
  };
  for (const Call& call : trace.calls) {
    for (const Arg& arg : call.args) visit_objects(arg, raise);
    visit_objects(call.result, raise);
  }
  return highest;
}

std::size_t api_call_count(const Trace& trace) {
  return static_cast<std::size_t>(
      std::count_if(trace.calls.begin(), trace.calls.end(), [](const Call& call) {
        return call.prototype().action != Action::host || call.function == Function::extension_call;
      }));
}

void require_well_formed(const Call& call) {
  const Prototype& prototype = call.prototype();
  const auto refuse = [&](std::string_view part) {
    throw InputError(
        fmt::format("call {}, {}, has a malformed {}", call.number, prototype.name, part));
  };
  if (call.args.size() != prototype.parameters.size()) refuse("list of arguments");
  if (call.result.object && call.result.object.kind != prototype.result.type.kind) refuse("result");
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (!fits(call, i)) refuse(prototype.parameters[i].name);
  }
}

}  // namespace clbench::trace
