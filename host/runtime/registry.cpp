#include "host/runtime/registry.h"

#include <algorithm>
#include <deque>
#include <map>

#include "core/declared_dtypes.h"
#include "core/error.h"
#include "host/runtime/call.h"
#include "host/runtime/definition.h"
#include "host/runtime/registration.h"
#include "register/op_def_registry.h"

namespace infercheck::host {
namespace {

struct Entry {
  Registration registration;
  std::vector<ops::OpDef (*)(const char*)> constructors;
  std::vector<std::pair<std::string, ops::OpAICoreConfig (*)()>> chip_configs;
};

struct Registry {
  std::deque<Registration> drafts;
  std::map<std::string, Entry, std::less<>> entries;
};

/// Made on first use, because code that is linked in registers before main.
Registry& registry() {
  static Registry instance;
  return instance;
}

void override_functions(Functions& functions, const Functions& later) {
  if (later.shape != nullptr) functions.shape = later.shape;
  if (later.dtype != nullptr) functions.dtype = later.dtype;
  if (later.range != nullptr) functions.range = later.range;
}

/// The most telling comes first: one with a shape function, or else one for the AI Core.
std::vector<Definition> construct_definitions(const std::string& op, const Entry& entry) {
  std::vector<Definition> definitions;
  for (const auto construct : entry.constructors) {
    ops::OpDef def = construct(op.c_str());
    for (const auto& [chip, config] : entry.chip_configs) def.AICore().AddConfig(chip.c_str(), config());
    definitions.push_back(*def.infercheck_definition);
  }
  const auto weight = [](const Definition& definition) {
    return std::pair(definition.functions.shape != nullptr, !definition.cores.definition->configs.empty());
  };
  const auto best = std::max_element(definitions.begin(), definitions.end(),
                                     [&](const auto& a, const auto& b) { return weight(a) < weight(b); });
  if (best != definitions.end()) std::iter_swap(definitions.begin(), best);
  return definitions;
}

Functions functions_of(const Entry& entry, const std::vector<Definition>& definitions) {
  Functions functions;
  for (const Definition& definition : definitions) override_functions(functions, definition.functions);
  override_functions(functions, entry.registration.functions);
  if (functions.shape == nullptr && !definitions.empty())
    functions.followers = find_followers(definitions.front());
  return functions;
}

void mark_data_dependencies(const Entry& entry, const std::vector<Definition>& definitions,
                            Signature& signature) {
  const std::vector<Port> defined =
      definitions.empty() ? std::vector<Port>() : outline_of(definitions.front()).inputs;
  for (std::size_t index = 0; index < signature.inputs.size(); ++index) {
    Port& port = signature.inputs[index];
    const bool is_listed = index < 64 && (entry.registration.data_dependencies >> index & 1) != 0;
    const auto named = std::ranges::find(defined, port.name, &Port::name);
    const std::size_t place = named != defined.end() ? named - defined.begin() : index;
    port.data_dependent = is_listed || (place < defined.size() && defined[place].data_dependent);
    port.only_value_depend =
        port.data_dependent && !is_listed && entry.registration.functions.shape != nullptr;
  }
}

}  // namespace

Registration& start_registration(const char* op) { return registry().drafts.emplace_back(Registration{op}); }

void commit_registration(const Registration& chain) {
  Registration& merged = registry().entries[chain.op].registration;
  override_functions(merged.functions, chain.functions);
  // A tiling library may hold another chip's source as a helper, which is linked after the chip's own.
  if (merged.tiling.tile == nullptr && chain.tiling.tile != nullptr) merged.tiling = chain.tiling;
  if (chain.data_dependencies != 0) merged.data_dependencies = chain.data_dependencies;
  if (!chain.computed_shapes.empty()) merged.computed_shapes = chain.computed_shapes;
  if (!chain.private_attributes.empty()) merged.private_attributes = chain.private_attributes;
}

int add_definition(const char* op, ops::OpDef (*construct)(const char*)) {
  registry().entries[op].constructors.push_back(construct);
  return 0;
}

int add_chip_config(const char* op, const char* chip, ops::OpAICoreConfig (*construct)()) {
  registry().entries[op].chip_configs.emplace_back(chip, construct);
  return 0;
}

RegisteredOperator describe_operator(std::string_view op, const std::optional<Signature>& proto,
                                     bool must_infer) {
  end_call();
  const std::string name(op);
  const auto found = registry().entries.find(op);
  const Entry entry = found != registry().entries.end() ? found->second : Entry{};
  const std::vector<Definition> definitions = construct_definitions(name, entry);
  const Functions functions = functions_of(entry, definitions);
  if (must_infer && !functions.infers_shapes() && functions.dtype == nullptr)
    throw Error("no shape function is registered for " + name);
  if (!proto && definitions.empty()) {
    throw Error(name + " has no signature: neither a REG_OP nor an OpDef declares it");
  }

  Signature signature = proto ? *proto : outline_of(definitions.front());
  signature.op = name;
  for (const Definition& definition : definitions) add_details(definition, signature);
  mark_data_dependencies(entry, definitions, signature);
  for (const std::size_t port : entry.registration.computed_shapes) {
    if (port < signature.outputs.size()) signature.outputs[port].shape_is_computed = true;
  }
  for (Port& port : signature.outputs) port.shape_is_computed |= !functions.infers_shapes();
  const std::vector<AttributeSpec>& extra = entry.registration.private_attributes;
  signature.attributes.insert(signature.attributes.end(), extra.begin(), extra.end());
  RegisteredOperator result{signature, functions};
  result.gets_dtypes = functions.dtype != nullptr || has_dtype_rules(signature) ||
                       signature.outputs.empty() || std::ranges::any_of(definitions, has_dtype_leaders);
  for (const Definition& definition : definitions) {
    append(result.declared_kernels, list_kernels(definition, signature));
    result.tiling_dependencies |= find_tiling_dependencies(definition, signature);
  }
  if (definitions.empty()) return result;
  // One for the AI CPU, or one that only adds a configuration, need not list everything.
  if (Signature outline = outline_of(definitions.front());
      proto && !signature.chips.empty() && !outline.outputs.empty())
    result.defined = std::move(outline);
  result.is_custom = definitions.front().functions.shape != nullptr;
  return result;
}

TilingFunctions describe_tiling(std::string_view op) {
  end_call();
  const std::string name(op);
  const Entry entry = registry().entries.contains(op) ? registry().entries.at(name) : Entry{};
  TilingFunctions functions = entry.registration.tiling;
  functions.data_dependencies |= entry.registration.data_dependencies;
  for (const Definition& definition : construct_definitions(name, entry)) {
    if (functions.tile == nullptr) functions.tile = definition.cores.definition->tile;
  }
  if (functions.tile == nullptr) throw Error("its tiling sources register no tiling function for " + name);
  return functions;
}

void add_tiling(RegisteredOperator& op, const std::string& chip, const TilingFunctions& functions) {
  Signature& signature = op.signature;
  op.tiling[chip] = functions;
  for (std::size_t index = 0; index < signature.inputs.size(); ++index) {
    Port& port = signature.inputs[index];
    if (port.data_dependent ||
        ((functions.data_dependencies | op.tiling_dependencies) & mask_bit(index)) == 0)
      continue;
    port.data_dependent = port.only_for_tiling = true;
  }
  const std::size_t before = signature.kernels.size();
  std::ranges::copy_if(op.declared_kernels, std::back_inserter(signature.kernels),
                       [&](const Kernel& kernel) { return kernel.chip == chip; });
  if (signature.kernels.size() > before) return;
  Kernel any{chip,
             {},
             std::vector(signature.inputs.size(), Format::nd),
             std::vector(signature.outputs.size(), Format::nd)};
  for (const Port& port : signature.inputs) any.dtypes.inputs.push_back(port.dtypes);
  any.dtypes.outputs.resize(signature.outputs.size());
  signature.kernels.push_back(std::move(any));
}

std::vector<RegistryEntry> list_registry() {
  end_call();
  std::vector<RegistryEntry> entries;
  for (const auto& [op, entry] : registry().entries) {
    const Registration& chain = entry.registration;
    const bool has_more = chain.functions.dtype != nullptr || chain.functions.range != nullptr ||
                          chain.data_dependencies != 0 || !chain.private_attributes.empty() ||
                          !chain.computed_shapes.empty();
    const std::vector<Definition> definitions = construct_definitions(op, entry);
    entries.push_back({op, functions_of(entry, definitions), !entry.constructors.empty(), has_more});
    Signature signature;
    for (const Definition& definition : definitions) add_details(definition, signature);
    entries.back().chips = signature.chips;
  }
  return entries;
}

std::vector<std::string> registered_operators() {
  std::vector<std::string> names;
  for (const RegistryEntry& entry : list_registry()) {
    if (entry.functions.shape != nullptr) names.push_back(entry.op);
  }
  return names;
}

void forget_registrations() {
  end_call();
  registry() = {};
}

}  // namespace infercheck::host
