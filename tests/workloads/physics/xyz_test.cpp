#include "workloads/afm/xyz.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/error.hpp"
#include "support/file.hpp"

namespace clbench::workloads::afm {
namespace {

/// The atoms of a file with this content, or the complaint about it.
std::string atoms_in(const std::string& content) {
  const TemporaryFolder folder;
  write_file(folder.path() / "m.xyz", content);
  try {
    std::string listed;
    for (const Atom& atom :
         parse_xyz(read_text(folder.path() / "m.xyz"), folder.path() / "m.xyz").atoms) {
      listed += fmt::format("{} {} {} {} {};", atom.element.symbol, atom.position[0],
                            atom.position[1], atom.position[2], atom.charge);
    }
    return listed;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Xyz, ReadsWhatEachProgramAndEditorWrites) {
  for (const char* content : {
           "2\ncomment\nCl 0 1.5 -2 0.25\nH 1 2 3 -0.25\n",
           "2\ngdb 1\nCl 0 15*^-1 -2 2.5D-1\nH 1 2 3 -0.25\n1341.3 1341.4 1562.6 3038.3\nCl\tCl\n",
           "2\n\n  17\t0.0\t1.5\t-2.0\t+0.25\n   1 1e0 2. 3 -.25",
           "\xEF\xBB\xBF\r\n 2 \r\n3 4 5\r\n\r\nCL 0 1.5 -2 0.25 # tip\r\n\r\nh 1 2 3 -0.25 9 "
           "x\r\n\r\n",
           "2\nframe 1\nCl 0 1.5 -2 0.25\nH 1 2 3 -0.25\n2\nframe 2\nCl 9 9 9\nH 8 8 8\n",
           "2\nProperties=species:S:1:pos:R:3:forces:R:3:initial_charges:R:1 pbc=\"F F F\"\n"
           "Cl 0 1.5 -2 7 7 7 0.25\nH 1 2 3 7 7 7 -0.25\n",
       }) {
    EXPECT_EQ(atoms_in(content), "Cl 0 1.5 -2 0.25;H 1 2 3 -0.25;") << content;
  }
}

TEST(Xyz, KnowsTheForceFieldsElementsAndTheirValence) {
  for (const auto& [name, valence] :
       {std::pair{"F", 7}, {"Fe", 8}, {"Br", 7}, {"Xe", 8}, {"79", 11}, {"Pb", 4}}) {
    EXPECT_EQ(element_named(name).value().valence, valence) << name;
  }
  EXPECT_FALSE(element_named("Kr"));
}

TEST(Xyz, TakesNoOtherColumnOfAsesForACharge) {
  EXPECT_EQ(atoms_in("1\nProperties=species:S:1:pos:R:3:tags:I:1\nO 1 2 3 4\n"), "O 1 2 3 0;");
  EXPECT_EQ(atoms_in("1\nfrom Avogadro\nO 1 2 3\n"), "O 1 2 3 0;");
}

TEST(Xyz, TakesTheCellFromAsesLattice) {
  const Sample sample =
      parse_xyz("1\nLattice=\"4 -2 0 4 2 0 0 0 20\" pbc=\"T T F\"\nC 0 0 0\n", "");
  EXPECT_EQ(sample.cell, (std::array<Vector, 2>{{{4, -2, 0}, {4, 2, 0}}}));
}

TEST(Xyz, NamesTheLineAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "m.xyz:1: the file must start with its number of atoms"},
      {"6 0 0 0\n", "m.xyz:1: the file must start"},
      {"0\n\n", "m.xyz:1: the number of atoms must be from 1 to 100000"},
      {"100001\n\n", "m.xyz:1: the number of atoms"},
      {"2\nC 0 0 0\nC 1 1 1\n", "m.xyz:3: the file ends after 1 of its 2 atoms"},
      {"1\n\nC 0 0 0\nC 1 1 1\n", "m.xyz:4: more atoms than the 1 announced"},
      {"1\n\nC 0 0\n", "m.xyz:3: an atom needs its element, x, y and z"},
      {"1\n\nPu 0 0 0\n", "m.xyz:3: no parameters for the element 'Pu'"},
      {"1\n\nC 0 1,5 0\n",
       "m.xyz:3: a coordinate must be a number from -100000 to 100000, not '1,5'"},
      {"1\n\nC 0 nan 0\n", "m.xyz:3: a coordinate must be"},
      {"1\n\nC 0 0 0 1e3\n", "m.xyz:3: a charge must be"},
      {"1\nProperties=species:S\nC 0 0 0\n", "m.xyz:2: Properties must be"}};
  for (const auto& [content, complaint] : cases) {
    EXPECT_THAT(atoms_in(content), ::testing::HasSubstr(complaint));
  }
}

TEST(Xyz, AnyLayoutOfAnyAtomsReadsBackExactly) {
  EXPECT_TRUE(rc::check([] {
    const auto values = *rc::gen::nonEmpty<std::vector<std::int32_t>>();
    const auto gap = *rc::gen::element<std::string>(" ", "\t", "  \t ");
    const auto end = *rc::gen::element<std::string>("\n", " \n\n", " # 1 2\n");
    std::string text = fmt::format("{}\n\n", values.size());
    for (const double value : values) {
      text += fmt::format("{0}{1}{0}{2}{0}{3:+}{0}{4:.17e}{0}{5}{6}", gap,
                          *rc::gen::element<std::string>("Br", "bR", "35"), value / 3e4,
                          value / 7e4, value / 9e4, value / 3e7, end);
    }
    const Sample sample = parse_xyz(text, "");
    RC_ASSERT(sample.atoms.size() == values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Vector position{values[i] / 3e4, values[i] / 7e4, values[i] / 9e4};
      RC_ASSERT(sample.atoms[i].position == position);
      RC_ASSERT(sample.atoms[i].charge == values[i] / 3e7);
      RC_ASSERT(sample.atoms[i].element.number == 35);
    }
  }));
}

}  // namespace
}  // namespace clbench::workloads::afm
