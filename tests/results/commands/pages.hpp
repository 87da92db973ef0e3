#pragma once

#include <unistd.h>

#include <string>

#include "support/file.hpp"
#include "support/text.hpp"
#include "tests/results/commands/stored.hpp"

namespace clbench::testing {

/// Reads the web report that a test has written into `pages`.
class PagesTest : public StoredTest {
 protected:
  std::string page(const std::string& name) const { return sandbox.read("pages/" + name); }

  /// The page as Chromium holds it once its scripts have run.
  std::string rendered(const std::string& name) const {
    const Finished browser =
        sandbox.shell(std::string("chromium --headless --disable-gpu --disable-quic --no-first-run "
                                  "--disable-background-networking "
                                  "--disable-component-update --disable-sync "
                                  "--allow-file-access-from-files --virtual-time-budget=60000 "
                                  "--user-data-dir=\"$(mktemp -d -p .)\" --dump-dom ") +
                      (geteuid() == 0 ? "--no-sandbox " : "") +
                      shell_quoted("file://" + (sandbox.path() / "pages" / name).string()));
    EXPECT_EQ(browser.status, 0) << browser.err;
    return browser.out;
  }

  /// What tour.html says, given this end of its address.
  std::string toured(const std::string& arguments) const {
    sandbox.write("pages/tour.htm",
                  read_file(CLBENCH_SOURCE_DIR "/tests/results/commands/tour.html"));
    const std::string dom = rendered("tour.htm" + arguments);
    const std::size_t start = dom.find("<output>") + 8;
    return dom.substr(start, dom.find("</output>") - start);
  }
};

}  // namespace clbench::testing
