// What signatures and reports know of the cases that this folder makes; see results/family.hpp.
{.name = "runtime", .own_code = true},
