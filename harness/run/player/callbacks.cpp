#include "harness/run/player/callbacks.hpp"

#include <algorithm>
#include <utility>

namespace clbench::player {

template <std::size_t last>
void Callbacks::run(Word first, Word second, Word third, Word fourth) {
  const auto& [owner, name] =
      *trace::pointer_of<Registration>(std::array{first, second, third, fourth}[last]);
  const std::lock_guard lock(owner->mutex_);
  if (owner->runs_.try_emplace(name, Run{static_cast<std::int32_t>(second), owner->runs_.size()})
          .second)
    owner->news_.push_back(name);
  owner->changed_.notify_all();
}

std::pair<Word, Word> Callbacks::stand_in(const Call& call, std::size_t position) {
  constexpr std::array functions{&run<1>, &run<2>, &run<3>};
  const std::string& type = call.prototype().parameters[position].c_type;
  const auto last = static_cast<std::size_t>(std::count(type.begin(), type.end(), ','));
  registrations_.push_back({this, call.args[position].object});
  return {reinterpret_cast<Word>(functions.at(last - 1)), trace::word_of(&registrations_.back())};
}

std::optional<Callbacks::Run> Callbacks::wait_for(Object name, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [&] { return runs_.contains(name); })) return std::nullopt;
  return runs_.at(name);
}

std::vector<Object> Callbacks::take_news() {
  const std::lock_guard lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace clbench::player
