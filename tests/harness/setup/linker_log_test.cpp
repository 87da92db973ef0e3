#include "harness/judge/setup/linker_log.hpp"

#include <gmock/gmock.h>

namespace clbench::testing {
namespace {

TEST(LinkerLog, TellsAMissingDependencyFromAFailedLookUpAfterASuccess) {
  const setup::LinkerLog log = setup::parse_linker_log(
      " 7:\tfile=liba.so [0];  dynamically loaded by app [0]\n"
      " 7:\t  trying file=/no/liba.so\n"
      " 7:\t  trying file=/my lib/liba.so\n"
      " 7:\tfile=liba.so [0];  generating link map\n"
      " 7:\tfile=libdep.so [0];  needed by /my lib/liba.so [0]\n"
      " 7:\t  trying file=/lib/libdep.so\n"
      " 7:\tfile=/b.so [0];  dynamically loaded by app [0]\n"
      " 7:\tfile=/b.so [0];  generating link map\n"
      " 7:\tcalling init: /b.so\n"
      " 7:\t/b.so: error: symbol lookup error: undefined symbol: optional (fatal)\n");
  ASSERT_EQ(log.openings.size(), 2U);
  EXPECT_FALSE(log.openings[0].succeeded);
  EXPECT_EQ(log.openings[0].path, "/my lib/liba.so");
  EXPECT_EQ(log.openings[0].missing, "libdep.so");
  EXPECT_EQ(log.openings[0].needed_by, "/my lib/liba.so");
  EXPECT_TRUE(log.openings[1].succeeded);
  EXPECT_EQ(log.openings[1].error, "");
  EXPECT_THAT(log.loaded, ::testing::ElementsAre("/b.so"));
}

TEST(LinkerLog, AConstructorsFailureIsNotTakenForItsLibrarysSuccess) {
  const setup::LinkerLog log = setup::parse_linker_log(
      " 7:\tfile=/b.so [0];  dynamically loaded by app [0]\n"
      " 7:\tfile=/b.so [0];  generating link map\n"
      " 7:\tcalling init: /b.so\n"
      " 7:\tfile=libinner.so [0];  dynamically loaded by /b.so [0]\n"
      " 7:\t  trying file=/lib/libinner.so\n"
      " 7:\topening file=/b.so [0]; direct_opencount=1\n");
  ASSERT_EQ(log.openings.size(), 2U);
  EXPECT_TRUE(log.openings[0].succeeded);
  EXPECT_EQ(log.openings[1].missing, "libinner.so");
}

}  // namespace
}  // namespace clbench::testing
