#include "results/profile_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "support/json.hpp"

namespace clbench {
namespace {

constexpr const char* profile_file_name = "profile.json";

}  // namespace

std::string_view kind_name(EntryKind kind) {
  constexpr std::array names{"kernel", "build", "transfer", "call", "wait"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_profile_case(std::string_view case_id) {
  return case_id.starts_with("recording/") &&
         (case_id.ends_with(cold_time_suffix) || case_id.ends_with(warm_time_suffix));
}

std::vector<EntryRounds> joined_rounds(std::span<const std::vector<ProfileEntry>> rounds) {
  std::vector<EntryRounds> entries;
  std::map<std::pair<EntryKind, std::string_view>, std::size_t> places;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    for (const ProfileEntry& entry : rounds[round]) {
      const auto [place, is_new] = places.try_emplace({entry.kind, entry.name}, entries.size());
      if (is_new)
        entries.push_back({entry.kind, entry.name, 0, std::vector<double>(rounds.size())});
      entries[place->second].rounds_ns[round] += entry.time_ns;
      // Every round makes the same calls.
      if (round == 0) entries[place->second].count += entry.count;
    }
  }
  return entries;
}

KeptFile profile_file(std::span<const EntryRounds> entries) {
  Json list = Json::array();
  for (const EntryRounds& entry : entries) {
    Json times = Json::array();
    for (const double ns : entry.rounds_ns) times.push_back(std::llround(ns));
    list.push_back({{"kind", kind_name(entry.kind)},
                    {"name", entry.name},
                    {"count", entry.count},
                    {"rounds_ns", std::move(times)}});
  }
  return {profile_file_name, json_text(list)};
}

std::vector<EntryRounds> profile_of(const Result& result) {
  const auto file = std::ranges::find(result.files, profile_file_name, &KeptFile::name);
  if (!result.timing || !is_profile_case(result.case_id) || file == result.files.end()) return {};
  std::vector<EntryRounds> entries;
  try {
    for (const Json& entry : Json::parse(file->content)) {
      const auto* kind =
          std::ranges::find(entry_kinds, entry.at("kind").get<std::string>(), kind_name);
      if (kind == entry_kinds.end() || entry.at("rounds_ns").size() != result.timing->rounds.size())
        return {};
      entries.push_back({*kind, entry.at("name").get<std::string>(),
                         entry.at("count").get<std::uint64_t>(),
                         entry.at("rounds_ns").get<std::vector<double>>()});
    }
  } catch (const Json::exception&) {
    return {};
  }
  return entries;
}

}  // namespace clbench
