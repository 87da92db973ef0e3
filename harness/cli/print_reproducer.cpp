#include "harness/cli/print_reproducer.hpp"

namespace clbench::cli {

void print_reproducer(const Invocation& invocation, const repro::Reproducer& reproducer,
                      const Json& fields) {
  using reproduce::Answer;
  const std::filesystem::path& folder = reproducer.folder.path();
  const repro::Trial& trial = reproducer.trial;
  if (invocation.format == "json") {
    Json out{{"signature", reproducer.detail.group.signature.id},
             {"folder", folder.string()},
             {"files", Json::array({"report.md"})},
             {"reproduced", trial.answer ? Json(trial.answer == Answer::yes) : Json()},
             {"detail", trial.words}};
    for (const repro::Attachment& file : reproducer.files) out["files"].push_back(file.name);
    out.update(fields);
    invocation.out << printed_json(out);
    return;
  }
  report::Document document = reproducer.findings;
  if (!document.parts().empty()) document.line("");
  document.line("Wrote " + (folder / "report.md").string());
  for (const repro::Attachment& file : reproducer.files)
    document.line("Wrote " + (folder / file.name).string());
  document.block(trial.output);
  document.line(trial.words,
                trial.answer == Answer::yes ? report::Tone::good : report::Tone::warning);
  document.print(invocation.out, "text", invocation.colour);
}

}  // namespace clbench::cli
