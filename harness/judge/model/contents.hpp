#pragma once

// What memory holds, as runs that refer to the data which a trace wrote there.

#include <map>
#include <memory>
#include <vector>

#include "plans/trace/region.hpp"

namespace clbench::model {

using trace::Region;
using trace::Word;

struct Source {
  trace::Data data;  ///< it repeats for ever, as the pattern of a fill does
  Bytes known;       ///< empty if all of it is; otherwise 0 for each byte that may differ
};

struct Piece {
  Word size = 0;
  std::shared_ptr<const Source> source;  ///< null for bytes that may hold anything
  Word at = 0;                           ///< in the source
  std::uint64_t call = 0;                ///< that last wrote these bytes
  trace::Function function{};
};
using Pieces = std::vector<Piece>;

/// The bytes themselves, and for each a 1 if it is known. Both are empty if none is.
struct Prediction {
  Bytes bytes;
  Bytes known;
};
Prediction prediction_of(const Pieces& pieces);

class Contents {
 public:
  /// As packed rows.
  Pieces read(const Region& given) const;
  /// Bytes beyond the pieces become unknown.
  void write(const Region& given, const Pieces& pieces);
  void clear() { runs_.clear(); }

 private:
  void erase(Word start, Word end);

  std::map<Word, Piece> runs_;  ///< by their start; only the known ones
};

}  // namespace clbench::model
