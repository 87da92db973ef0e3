// What signatures and reports know of the cases that this folder makes; see results/family.hpp.
{.name = "command",
 .own_code = true,
 .has_parts = true,
 .purposes = {{"*", "a program that the settings name, or one test that the program reports"}}},
