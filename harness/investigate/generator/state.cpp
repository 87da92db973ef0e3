#include "harness/investigate/generator/state.hpp"

#include <fmt/format.h>

#include "support/hash.hpp"

namespace clbench::generator {

Lvalue Variable::lvalue(std::size_t element) const {
  return {type, count == 0 ? text : fmt::format("{}[{}]", text, element),
          [at = slot + element](WorkItem& item) -> Lanes& { return item.private_memory.at(at); }};
}

Lvalue SharedArray::at(const Expression& index) const {
  return {type, fmt::format("{}[{}]", name, index.text),
          [first = slot, offset = index.value](WorkItem& item) -> Lanes& {
            return item.shared->at(first + static_cast<Slot>(offset(item)[0]));
          }};
}

void JumpTarget::resume(ActiveItems& active) const {
  active.insert(active.end(), waiting->begin(), waiting->end());
  waiting->clear();
}

Scope Scope::only_uniform() const {
  Scope scope = *this;
  std::erase_if(scope.variables, [](const Variable& one) { return !one.uniform; });
  return scope;
}

Scope Scope::inner(bool stays_uniform) const {
  Scope scope = *this;
  scope.uniform = uniform && stays_uniform;
  ++scope.depth;
  return scope;
}

GeneratorState::GeneratorState(std::uint64_t seed, Constructs without)
    : seed_(seed), without_(std::move(without)), types_(3, uint_type) {
  std::vector<Scalar> scalars{Scalar::u32, Scalar::u32};
  if (feature_weight("signed") > 0) scalars.push_back(Scalar::i32);
  if (feature_weight("narrow") > 0)
    scalars.insert(scalars.end(), {Scalar::i8, Scalar::u8, Scalar::i16, Scalar::u16});
  if (feature_weight("long") > 1) scalars.insert(scalars.end(), {Scalar::i64, Scalar::u64});
  for (int i = 0; i < 2; ++i) types_.push_back({one_of(scalars), 1});
  for (std::size_t i = 0; i < feature_weight("vectors"); ++i)
    types_.push_back({one_of(scalars), one_of(std::array{2U, 2U, 3U, 4U, 4U, 8U, 16U})});
}

std::size_t GeneratorState::draw(std::size_t count) { return random_bits(seed_, draws_++) % count; }

std::size_t GeneratorState::feature_weight(std::string_view feature) const {
  const std::uint64_t bits = random_bits(seed_, hash64(feature)) % 8;
  return bits < 4 ? 0 : bits - 3;
}

bool GeneratorState::uses(std::string_view construct) {
  if (construct.empty()) return true;
  if (without_.contains(construct)) return false;
  constructs_.emplace(construct);
  return true;
}

Wide GeneratorState::any_number(Type type) {
  const Wide bits = random_bits(seed_, draws_++);
  const Wide power = Wide{1} << draw(type.bits());
  return type.wrapped(
      one_of(std::array<Wide, 10>{bits, bits, bits, bits % 4, bits % 40, -(bits % 4), power,
                                  power - 1, type.least(), type.most()}));
}

std::string GeneratorState::new_name(std::string_view prefix) {
  return fmt::format("{}{}", prefix, names_++);
}

Variable GeneratorState::new_variable(Type type, std::string_view prefix, std::size_t count) {
  return {type, new_name(prefix),
          std::exchange(private_slots_, private_slots_ + std::max<std::size_t>(count, 1)), count};
}

SharedArray GeneratorState::new_array(Type type, std::string name, std::size_t count) {
  return {type, std::move(name), std::exchange(shared_slots_, shared_slots_ + count), count};
}

}  // namespace clbench::generator
