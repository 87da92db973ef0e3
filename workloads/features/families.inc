// What signatures and reports know of the cases that this folder makes; see results/family.hpp.
{.name = "feature",
 .own_code = true,
 .layout = FamilyLayout::support,
 .heading = "Features",
 .purposes = {{"*", "a small kernel that uses this feature, if the device claims it, and checks its outputs"}}},
