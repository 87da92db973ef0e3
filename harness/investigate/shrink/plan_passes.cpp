#include "harness/investigate/shrink/passes.hpp"

#include <memory>

namespace clbench::shrink {
namespace {

struct ReductionPass {
  const char* name;
  Changes (*changes)(const Plan&, const Syntax&);
  bool combines = false;
};

constexpr ReductionPass coarse_passes[] = {{"unused code", remove_unused, true},
                                           {"work sizes", shrink_work},
                                           {"statements", remove_statements, true},
                                           {"unused code", remove_unused, true},
                                           {"qualifiers and brackets", remove_noise, true},
                                           {"branches and loops", unwrap_statements},
                                           {"braces", remove_braces, true},
                                           {"typedefs", expand_typedefs, true}};

constexpr ReductionPass fine_passes[] = {{"assigned values", flatten_expressions, true},
                                         {"unused code", remove_unused, true},
                                         {"functions", inline_functions},
                                         {"parameters", remove_parameters},
                                         {"variables", inline_variables},
                                         {"expressions", simplify_expressions},
                                         {"unused code", remove_unused, true},
                                         {"variables", merge_variables}};

constexpr ReductionPass last_passes[] = {{"qualifiers and brackets", remove_noise, true},
                                         {"names", shorten_names, true},
                                         {"numbers", lower_numbers},
                                         {"data", shrink_data},
                                         {"work sizes", shrink_work},
                                         {"declarations", join_declarations},
                                         {"braces", remove_braces, true}};

/// Names a change by what it replaces, so that it is known wherever other changes have moved it to.
std::string name_of_change(const Change& change, const Syntax& syntax) {
  std::string key;
  for (const Edit& edit : change.edits) {
    const Range around{edit.range.begin - std::min<std::size_t>(edit.range.begin, 3),
                       std::min(edit.range.end + 2, syntax.code.size())};
    key += text_of(part_of(syntax.code, around)) + '\0' + text_of(edit.replacement) + '\0';
  }
  return key;
}

/// Returns nothing if the changes make the plan no smaller.
std::optional<Plan> changed(Plan plan, const Syntax& syntax, std::span<const Change> changes) {
  std::vector<Edit> edits;
  for (const Change& change : changes) {
    edits.insert(edits.end(), change.edits.begin(), change.edits.end());
    if (change.to_launch) change.to_launch(plan);
  }
  if (edits.empty()) return plan;
  const Code code = edited(syntax.code, std::move(edits));
  plan.programs[0].source = text_of(code);
  return cost_of(code) < cost_of(syntax.code) ? std::optional(std::move(plan)) : std::nullopt;
}

Offer<Plan> offer_of(const ReductionPass& pass, const Plan& plan) {
  const auto syntax = std::make_shared<const Syntax>(code_of(plan.programs[0].source));
  const auto changes = std::make_shared<const Changes>(pass.changes(plan, *syntax));
  return {changes->size(),
          [=](std::size_t first, std::size_t count) {
            return changed(plan, *syntax, std::span(*changes).subspan(first, count));
          },
          [=](std::size_t index) { return name_of_change((*changes)[index], *syntax); }};
}

std::vector<Pass<Plan>> as_passes(std::span<const ReductionPass> listed) {
  std::vector<Pass<Plan>> passes;
  for (const ReductionPass& pass : listed)
    passes.push_back(
        {pass.name, [&pass](const Plan& plan) { return offer_of(pass, plan); }, pass.combines});
  return passes;
}

}  // namespace

Passes<Plan> plan_passes() {
  return {as_passes(coarse_passes), as_passes(fine_passes), as_passes(last_passes)};
}

}  // namespace clbench::shrink
