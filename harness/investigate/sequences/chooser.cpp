#include "harness/investigate/sequences/chooser.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "plans/trace/constants.hpp"
#include "support/hash.hpp"

namespace clbench::sequences {

Word mixed(Word seed, std::string_view name) {
  std::string text = std::to_string(seed);
  return hash64(text.append(1, ' ').append(name));
}

Chooser::Chooser(std::optional<Word> seed, std::vector<Features> avoided)
    : seed_(seed), avoided_(std::move(avoided)) {}

void Chooser::begin_step(Step& step) {
  step_ = &step;
  subject_.clear();
}

void Chooser::end_step(bool made_calls) {
  if (made_calls) {
    features_.merge(step_features_);
    general_.merge(step_general_);
  }
  step_features_.clear();
  step_general_.clear();
}

bool Chooser::take(const std::string& feature) {
  if (feature.empty()) return true;
  const bool has_subject = feature.front() == ' ';
  const std::string own = has_subject ? subject_ + feature : feature;
  const std::string general =
      has_subject && subject_.starts_with("clEnqueue") ? any_command + feature : own;
  const auto would_have = [&](const std::string& one) {
    return one == own || one == general || general_.contains(one) || step_general_.contains(one);
  };
  for (const Features& set : avoided_) {
    if ((set.contains(own) || set.contains(general)) && std::ranges::all_of(set, would_have))
      return false;
  }
  step_features_.insert(own);
  step_general_.insert({own, general});
  return true;
}

void Chooser::note(const std::string& feature) { require(take(feature)); }

Word Chooser::drawn(std::string_view name) const {
  return mixed(seed_.value_or(0) * 1021 + step_->id, name);
}

Word Chooser::recorded(std::string_view name) const {
  if (plain_depth_ > 0) return 0;
  const auto found = step_->choices.find(std::string(name));
  return found == step_->choices.end() ? 0 : found->second.value;
}

void Chooser::record(std::string_view name, Choice choice) {
  if (choice.value != 0) step_->choices[std::string(name)] = choice;
}

std::size_t Chooser::alternative(std::string_view name, std::size_t count, Word one_in,
                                 const Options& options) {
  std::size_t plain = 0;
  while (plain < count && !options(plain)) ++plain;
  require(plain < count);
  const auto is_taken = [&](std::size_t index) {
    const std::optional<std::string> feature = index == plain ? "" : options(index);
    return feature && take(*feature);
  };
  if (!seed_ || plain_depth_ > 0) {
    const std::size_t index = recorded(name);
    return index < count && is_taken(index) ? index : plain;
  }
  const Word random = drawn(name);
  if (random % one_in != 0) return plain;
  for (Word attempt = 0; attempt < 2 * count; ++attempt) {
    const std::size_t index = mixed(random, std::to_string(attempt)) % count;
    if (!is_taken(index)) continue;
    record(name, {index == plain ? 0 : index, true});
    return index;
  }
  return plain;
}

Word Chooser::constant(std::string_view type, std::span<const Word> values, Word one_in,
                       const std::string& prefix, const std::function<bool(Word)>& is_available) {
  const trace::Type named = trace::type_named(type);
  // One step may choose twice among the constants of a type, but never among the same ones.
  const std::string name = std::string(type) + std::to_string(values.back());
  return values[alternative(name, values.size(), one_in, [&](std::size_t index) {
    return !is_available || is_available(values[index])
               ? std::optional(prefix + trace::constant_text(named, values[index]))
               : std::nullopt;
  })];
}

bool Chooser::flag(const std::string& feature, Word one_in) {
  if (!seed_ || plain_depth_ > 0) return recorded(feature) != 0 && take(feature);
  if (mixed(*seed_, feature) % 2 == 0 || drawn(feature) % one_in != 0 || !take(feature))
    return false;
  record(feature, {1});
  return true;
}

Word Chooser::number(std::string_view name, Word plain, Word other_end,
                     const std::string& feature) {
  const Word span = std::max(plain, other_end) - std::min(plain, other_end);
  Word distance = recorded(name);
  if (seed_ && plain_depth_ == 0) {
    const Word random = drawn(name), any = (random >> 8) % (span + 1);
    const Word round = std::bit_floor(plain < other_end ? plain + any : plain - any);
    const Word to_round = std::max(round, plain) - std::min(round, plain);
    const std::array<Word, 8> distances{0, 0, 1, span, span - 1, to_round, any, any};
    distance = distances.at(random % distances.size());
  }
  distance = std::min(distance, span);
  if (distance == 0 || !take(feature)) return plain;
  if (seed_) record(name, {distance});
  return plain < other_end ? plain + distance : plain - distance;
}

std::size_t Chooser::keyed(std::string_view name, std::span<const Word> keys) {
  require(!keys.empty());
  if (seed_ && plain_depth_ == 0) record(name, {keys[drawn(name) % keys.size()]});
  const auto position = std::ranges::find(keys, recorded(name)) - keys.begin();
  return std::min(static_cast<std::size_t>(position), keys.size() - 1);
}

}  // namespace clbench::sequences
