#include "harness/investigate/shrink/passes.hpp"

#include <gmock/gmock.h>

#include <random>

#include "workloads/known_bugs.hpp"
#include "workloads/piglit/recipe.hpp"
#include "workloads/piglit/writer.hpp"

namespace clbench::shrink {
namespace {

using ::testing::Contains;
using ::testing::Not;

Plan one_buffer_plan() {
  return {.programs = {{}},
          .buffers = {{.bytes = 8}},
          .steps = {Launch{.kernel = "k", .arguments = {BufferId{0}}, .global = {4}}}};
}

/// The kernel's body after each change that the pass offers, with no spaces.
std::vector<std::string> bodies(Changes (*pass)(const Plan&, const Syntax&),
                                const std::string& body, const std::string& before = "") {
  const Syntax syntax(code_of(before + "kernel void k(global int* o) {" + body + "}"));
  std::vector<std::string> all;
  for (const Change& change : pass(one_buffer_plan(), syntax)) {
    std::string text;
    for (const std::string& token : edited(syntax.code, change.edits)) text += token;
    const std::size_t start = text.find("*o){") + 4;
    all.push_back(text.substr(start, text.size() - 1 - start));
  }
  return all;
}

TEST(ReductionPasses, OfferWhatTheirNamesSay) {
  EXPECT_THAT(bodies(remove_statements, "int a; if (a) f(); g();"),
              ::testing::ElementsAre("inta;if(a)f();", "inta;if(a);g();", "inta;g();"));
  EXPECT_THAT(bodies(remove_unused, "int a = 1, b = 2; *o = b;"),
              ::testing::ElementsAre("intb=2;*o=b;"));
  EXPECT_THAT(bodies(unwrap_statements, "for (int i = 0; i < 2; ++i) { *o = i; }"),
              Contains("inti=0;*o=i;"));
  EXPECT_THAT(bodies(unwrap_statements, "if (c) { f(); } else g();"),
              ::testing::IsSupersetOf({"f();", "g();", "if(c){f();}"}));
  EXPECT_THAT(bodies(simplify_expressions, "o[i] = a + b * (c - 2);"),
              ::testing::IsSupersetOf({"o[1]=a+b*(c-2);", "o[i]=a;", "o[i]=a+b*(c);"}));
  EXPECT_THAT(bodies(simplify_expressions, "o[i] = a;"), Not(Contains("0=a;")));
  EXPECT_THAT(bodies(inline_variables, "int a = x + 1; a *= 3; *o = a;"),
              Contains("inta=(x+1)*(3);*o=a;"));
  EXPECT_THAT(bodies(inline_functions, "*o = f(2);", "int f(int n) { return n + 1; }"),
              Contains("*o=((2)+1);"));
  EXPECT_THAT(bodies(join_declarations, "int a = 1; f(); int b;"), Contains("inta=1,b;f();"));
}

TEST(ReductionPasses, KeepAMacrosSpacing) {
  EXPECT_EQ(text_of(code_of("#define F(x) (x) /* a */ \\\n + 1\n#define G (2)\nint a;")),
            "#define F(x) (x) + 1\n#define G (2)\nint a ;\n");
}

TEST(ReductionPasses, StayInsideAnyTokensThatCViseMayLeave) {
  std::mt19937 random(1);
  const auto bugs = workloads::known_kernel_bugs();
  for (int round = 0; round < 200; ++round) {
    Code code = code_of(bugs[random() % bugs.size()].test);
    for (auto cuts = random() % 12; cuts-- > 0;)
      code.erase(code.begin() + static_cast<std::ptrdiff_t>(random() % code.size()));
    const Syntax syntax(code);
    for (auto* pass :
         {remove_unused, remove_statements, unwrap_statements, remove_braces, join_declarations,
          inline_functions, flatten_expressions, simplify_expressions, remove_noise, lower_numbers,
          expand_typedefs, inline_variables, merge_variables, shorten_names, remove_parameters}) {
      for (const Change& change : pass(one_buffer_plan(), syntax)) {
        for (const Edit& edit : change.edits)
          ASSERT_TRUE(edit.range.begin <= edit.range.end && edit.range.end <= code.size())
              << text_of(code);
      }
    }
  }
}

TEST(ProgramTestText, ReadsBackAsTheSameLaunch) {
  Plan plan{.programs = {{"kernel void k() {}\n", "-DN=2"}},
            .buffers = {{.bytes = 8,
                         .contents = Literal{bytes_of_each(std::array{0.1F, -0.0F})},
                         .output = true}},
            .steps = {Launch{.kernel = "k",
                             .arguments = {BufferId{0}, Value{Bytes(16, 0xf3)}, LocalMemory{16}},
                             .global = {4, 2},
                             .local = {2, 1}}}};
  plan.oracle.assertions = {{"k",
                             {{BufferId{0}, Scalar::f32, "",
                               ExpectedNumbers{bytes_of_each(std::array{1.0F, NAN}), {4, true}}}}}};
  const auto text = workloads::piglit::program_test_text(plan, "a name", {"!*/ stays a remark"});
  const auto read = std::get<Plan>(workloads::piglit::recipe_of(
      workloads::piglit::parse_program_test(text.value_or(""), "t.cl"), {}));
  EXPECT_EQ(fingerprint_of({.steps = read.steps}), fingerprint_of({.steps = plan.steps}));
  EXPECT_EQ(initial_bytes(read.buffers.at(0)), initial_bytes(plan.buffers[0]));
  std::get<Launch>(plan.steps[0]).arguments[1] = BufferId{0};
  EXPECT_FALSE(workloads::piglit::program_test_text(plan, "aliased", {}));
}

TEST(KnownBugs, EachStatesWhereItWasSeenAndItsWorkaround) {
  for (const auto& bug : workloads::known_kernel_bugs()) {
    EXPECT_FALSE(bug.fails_on.empty() || bug.passes_on.empty() || bug.workaround.empty())
        << bug.case_id;
  }
  const workloads::KnownBug bug{.passes_on = {"PoCL 3.1"}};
  EXPECT_TRUE(bug.spares("Portable Computing Language", "3.1+debian"));
  EXPECT_FALSE(bug.spares("Portable Computing Language", "3.10"));
}

}  // namespace
}  // namespace clbench::shrink
