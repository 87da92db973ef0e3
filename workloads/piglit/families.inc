// What signatures and reports know of the cases that this folder makes; see results/family.hpp.
{.name = "kernel",
 .own_code = true,
 .purposes = {{"*", "a test in piglit's format: the program must build, and give the outputs that the test lists"}}},
