#include <fmt/format.h>

#include <limits>

#include "plans/trace/records.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::trace {
namespace {

class StreamReader {
 public:
  explicit StreamReader(std::string_view stream) : rest_(stream) {}

  Trace read() {
    while (!rest_.empty()) record(static_cast<Record>(number(0xff)));
    for (const Call& call : trace_.calls) {
      require_well_formed(call);
      if (call.site > trace_.sites.size()) throw InputError("a call has no such site");
    }
    return std::move(trace_);
  }

  std::size_t calls() const { return trace_.calls.size(); }

 private:
  static constexpr int deepest_list = 2;
  static constexpr std::size_t longest_description = 1 << 20;

  std::string_view take(Word count) {
    if (count > rest_.size()) throw InputError("it ends within a record");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  Word number(Word most = std::numeric_limits<Word>::max()) {
    Word value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= Word{byte & 0x7fU} << shift;
      if (byte >= 0x80) continue;
      if (value <= most) return value;
      break;
    }
    throw InputError("a number is out of range");
  }

  std::uint32_t small() { return static_cast<std::uint32_t>(number(0x7fffffff)); }
  std::string_view text() { return take(number()); }

  template <class Element>
  Element& element(std::vector<Element>& all, bool from_end = false) {
    if (all.empty()) throw InputError("a record names something that does not precede it");
    const Word index = number(all.size() - 1);
    return all[from_end ? all.size() - 1 - index : index];
  }

  Data chunked_data() {
    Snapshot snapshot{number(max_data_bytes)};
    for (std::size_t at = 0; at < snapshot.bytes; at += chunk_bytes)
      snapshot.chunks.push_back(element(chunks_));
    return Data(std::move(snapshot));
  }

  Arg arg(int depth = 0) {
    const Word parts = number(2 * has_chunks - 1);
    Arg value = (parts & has_number) != 0 ? number() : 0;
    if ((parts & has_object) != 0) {
      value.object = {static_cast<Kind>(number(kind_count - 1)), small()};
      if (!value.object) throw InputError("an object has no kind");
    }
    if (parts < has_items) return value;
    if (depth > deepest_list) throw InputError("lists are nested too deeply");
    std::vector<Arg> items;
    for (Word left = (parts & has_items) != 0 ? number(rest_.size()) : 0; left > 0; --left)
      items.push_back(arg(depth + 1));
    Data data;
    if ((parts & has_plain_data) != 0) data = Arg::text(take(number(Data::most_plain))).data();
    if ((parts & has_chunks) != 0) data = chunked_data();
    return value.with(std::move(items), std::move(data));
  }

  void begin() {
    if (trace_.calls.size() == max_calls)
      throw InputError(fmt::format("it has more than {} calls", max_calls));
    Call call{.function = element(functions_), .returns_after = Call::never};
    call.number = last_number_ += small();
    call.thread = small();
    call.site = small();
    call.start_ns = last_start_ns_ += number();
    call.pause_ms = small();
    call.args.resize(call.prototype().parameters.size());
    for (Arg& value : call.args) value = arg();
    call.result = arg();
    trace_.calls.push_back(std::move(call));
  }

  void end() {
    Call& call = element(trace_.calls, true);
    call.returns_after = &call == &trace_.calls.back() ? 0 : last_number_;
    if (const Word status = number(Word{1} << 32); status != 0)
      call.status = static_cast<std::int32_t>(0U - static_cast<std::uint32_t>(status - 1));
    call.duration_ns = number();
    call.result = arg();
    const Word outputs = number((Word{1} << call.args.size()) - 1);
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      if ((outputs >> i & 1) != 0) call.args[i] = arg();
    }
  }

  template <class Info>
  void describe(Kind kind, std::map<Object, Info>& all) {
    const Object object{kind, small()};
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
      if (depth > 8) throw InputError("a description is nested too deeply");
      return true;
    };
    all[object] = Json::parse(take(number(longest_description)), shallow).template get<Info>();
  }

  void record(Record record) {
    switch (record) {
      case Record::function: {
        const std::string_view name = text();
        const auto function = function_named(name);
        if (!function)
          throw InputError(fmt::format("it calls '{}', which this release does not know",
                                       printable_line(name.substr(0, 80))));
        return functions_.push_back(*function);
      }
      case Record::chunk:
        return chunks_.push_back(
            {std::string(take(number(64))), std::make_shared<const std::string>(text())});
      case Record::site:
        return trace_.sites.push_back({std::string(text()), number(), number()});
      case Record::begin:
        return begin();
      case Record::end:
        return end();
      case Record::amend: {
        Arg& amended = element(element(trace_.calls, true).args);
        amended = arg();
        return;
      }
      case Record::device:
        return describe(Kind::device, trace_.devices);
      case Record::kernel:
        return describe(Kind::kernel, trace_.kernels);
      case Record::ending:
        trace_.calls_left_out = number();
        trace_.program_failed = number(1) == 1;
        return;
    }
    throw InputError("a record is of no known kind");
  }

  std::string_view rest_;
  Trace trace_;
  std::vector<Function> functions_;
  std::vector<Chunk> chunks_;
  std::uint64_t last_number_ = 0;
  std::uint64_t last_start_ns_ = 0;
};

}  // namespace

Trace trace_from(std::string_view stream) {
  StreamReader reader(stream);
  const auto damage = [&](std::string_view cause) {
    return InputError(
        fmt::format("the trace is damaged after {} calls: {}", reader.calls(), cause));
  };
  try {
    return reader.read();
  } catch (const InputError& error) {
    throw damage(error.what());
  } catch (const Json::exception&) {
    throw damage("the description of a device or a kernel cannot be read");
  }
}

}  // namespace clbench::trace
