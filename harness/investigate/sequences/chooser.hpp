#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "harness/investigate/sequences/sequence.hpp"

namespace clbench::sequences {

using trace::Word;

/// Ends a step that cannot go on. The calls that it has made stay, since each was valid.
struct StepAbandoned : std::exception {};

inline void require(bool condition) {
  if (!condition) throw StepAbandoned();
}

/// Returns a number that depends on both arguments, and looks random.
Word mixed(Word seed, std::string_view name);

/// Makes the choices of a script, or reads them from one. Each choice has a name within its step,
/// and is drawn from that name, so the order in which they are asked for does not matter.
class Chooser {
 public:
  /// Gives an option's feature: empty if it is none, and nothing if the option is not available.
  using Options = std::function<std::optional<std::string>(std::size_t index)>;

  /// With no seed, the choices are those that the steps hold.
  Chooser(std::optional<Word> seed, std::vector<Features> avoided);

  void begin_step(Step& step);
  /// The step's features count only if it has made a call.
  void end_step(bool made_calls);

  /// While this lives, every choice is made the plain way.
  class Plainly {
   public:
    explicit Plainly(Chooser& chooser) : chooser_(chooser) { ++chooser_.plain_depth_; }
    ~Plainly() { --chooser_.plain_depth_; }
    Plainly(const Plainly&) = delete;
    Plainly& operator=(const Plainly&) = delete;

   private:
    Chooser& chooser_;
  };

  /// Names what the step is about. A feature that starts with a space follows these words.
  void set_subject(std::string words) { subject_ = std::move(words); }
  /// Notes a feature that needs no choice. Throws StepAbandoned if it is to be avoided.
  void note(const std::string& feature);

  /// Returns the index of an option. The first available one is the plain one, and has no feature.
  /// One time in `one_in`, any may be drawn. Throws StepAbandoned if none is available.
  std::size_t alternative(std::string_view name, std::size_t count, Word one_in,
                          const Options& options);
  /// Returns one of `values`, which are constants of the C type. Its feature is `prefix` and its
  /// name.
  Word constant(std::string_view type, std::span<const Word> values, Word one_in,
                const std::string& prefix, const std::function<bool(Word)>& is_available = {});
  /// Returns whether the step has the feature. Half of all sequences never get it, since one
  /// feature can hide the bugs of another (Groce and others, "Swarm testing").
  bool flag(const std::string& feature, Word one_in);
  /// Returns a number between the two, inclusive, and favours the ends and powers of two. Any but
  /// `plain` has the feature.
  Word number(std::string_view name, Word plain, Word other_end, const std::string& feature = {});
  /// Returns the position of one of `keys`, which are not 0. The last one is the plain one.
  std::size_t keyed(std::string_view name, std::span<const Word> keys);

  const Features& features() const { return features_; }

 private:
  /// Returns false, and takes nothing, if the feature would complete an avoided set.
  bool take(const std::string& feature);
  Word drawn(std::string_view name) const;
  Word recorded(std::string_view name) const;
  void record(std::string_view name, Choice choice);

  std::optional<Word> seed_;
  std::vector<Features> avoided_;
  Step* step_ = nullptr;
  std::string subject_;
  int plain_depth_ = 0;
  Features features_, step_features_;
  /// These also hold, for each feature of a command, the one that the plain command would have.
  Features general_, step_general_;
};

inline constexpr const char* refusal_words = " that must be refused because ";

/// The subject of the plain command, whose features every other command has too.
inline constexpr const char* any_command = "a command";

}  // namespace clbench::sequences
