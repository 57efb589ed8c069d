#include "properties/generate/domain.h"
#include "core/text/spelling.h"

#include <algorithm>
#include <cctype>

namespace infercheck::properties {
namespace {

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

Role role_of(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (has("dtype") || name.ends_with("_type") || name == "tout") return Role::dtype;
  if (has("axis") || has("axes") || has("perm") || has("dimension") || name.starts_with("dim") ||
      name.ends_with("dim") || name.ends_with("dims")) {
    return Role::axis;
  }
  return Role::number;
}

Role role_of(const AttributeSpec& spec) {
  switch (spec.type) {
    case AttributeType::boolean:
    case AttributeType::boolean_list:
      return Role::flag;
    case AttributeType::dtype:
    case AttributeType::dtype_list:
      return Role::dtype;
    default:
      return role_of(spec.name);
  }
}

}  // namespace

void Vocabulary::learn(const Case& c) {
  for (const Attribute& attribute : c.attributes) {
    for (const std::string& text : attribute.strings) add_once(strings, text);
  }
  if (!c.chip.empty()) add_once(chips, c.chip);
}

Domain::Domain(const Signature& declared, const reference::Model* model, Vocabulary named)
    : signature(model == nullptr ? declared : model->signature()),
      vocabulary(std::move(named)),
      has_model(model != nullptr) {
  if (model != nullptr) {
    for (const Case& example : model->examples()) vocabulary.learn(example);
  }
  for (const Port& port : signature.inputs) input_roles.push_back(role_of(port.name));
  for (const AttributeSpec& spec : signature.attributes) {
    attribute_roles.push_back(role_of(spec));
    if (!spec.default_value) continue;
    for (const std::string& text : spec.default_value->strings) add_once(vocabulary.strings, text);
    for (const std::int64_t number : spec.default_value->ints) add_once(vocabulary.integers, number);
  }

  const auto names_a_chip = [](const std::string& text) {
    return text.starts_with("Ascend") || text.starts_with("Kirin");
  };
  for (const std::string& text : vocabulary.strings) {
    if (names_a_chip(text)) add_once(vocabulary.chips, text);
  }
  std::erase_if(vocabulary.strings, names_a_chip);
  takes_equations =
      std::ranges::any_of(vocabulary.strings, [](const std::string& text) { return text.contains("->"); }) ||
      std::ranges::contains(signature.attributes, "equation", &AttributeSpec::name);
  const auto is_separator = [](const std::string& text) {
    return !text.empty() && std::ranges::none_of(text, is_name_character);
  };
  std::ranges::copy_if(vocabulary.strings, std::back_inserter(separators), is_separator);
  std::erase_if(vocabulary.strings, is_separator);
  for (const Kernel& kernel : signature.kernels) add_once(tiled_chips, kernel.chip);
  for (const std::string& chip : signature.chips) add_once(vocabulary.chips, chip);
  for (const char* chip : {"Ascend910B", "Ascend950", "Ascend310P"})
    add_once(vocabulary.chips, std::string(chip));
}

}  // namespace infercheck::properties
