#include <cstring>
#include <ranges>
#include <span>

#include "ascendc/host_api/tiling/template_argument.h"
#include "host/tiling/notes.h"

// A key packs the template arguments from bit 0 upwards, in the order of their declaration.
namespace infercheck::host {
namespace {

constexpr unsigned kKeyBits = 64;

List<std::uint64_t> keys_without_kernel;

/// Calls `visit(first, last)` for each run of an argument's values, until it returns true.
bool any_run(const KeyArgument& argument, auto visit) {
  std::span<const std::uint64_t> values(argument.values);
  if (argument.is_unsigned && !values.empty()) {
    const std::uint64_t style = values[0];
    const std::size_t ranges = style == ASCENDC_TPL_UI_LIST || values.size() < 2 ? 0 : values[1];
    values = values.subspan(std::min<std::size_t>(style == ASCENDC_TPL_UI_LIST ? 1 : 2, values.size()));
    for (std::size_t left = ranges; left > 0 && values.size() >= 2; --left, values = values.subspan(2)) {
      if (visit(values[0], values[1])) return true;
    }
    if (style == ASCENDC_TPL_UI_RANGE) return false;
  }
  return std::ranges::any_of(values, [&](std::uint64_t value) { return visit(value, value); });
}

std::optional<std::uint64_t> index_of(const KeyArgument& argument, std::uint64_t value) {
  std::uint64_t index = 0;
  const bool is_found = any_run(argument, [&](std::uint64_t first, std::uint64_t last) {
    const bool holds = first <= value && value <= last;
    index += holds ? value - first : last - first + 1;
    return holds;
  });
  return is_found ? std::optional(index) : std::nullopt;
}

std::optional<std::uint64_t> value_at(const KeyArgument& argument, std::uint64_t index) {
  const bool is_found = any_run(argument, [&](std::uint64_t first, std::uint64_t last) {
    const bool holds = index <= last - first;
    index = holds ? first + index : index - (last - first + 1);
    return holds;
  });
  return is_found ? std::optional(index) : std::nullopt;
}

bool allows(KeyArguments selection, const char* name, std::uint64_t value) {
  const auto* found =
      std::ranges::find_if(selection, [&](const KeyArgument& it) { return std::strcmp(it.name, name) == 0; });
  // A value from ASCENDC_TPL_INPUT stands for any that the OpDef gives that input.
  return found == selection.end() || any_run(*found, [&](std::uint64_t first, std::uint64_t last) {
           return (first <= value && value <= last) ||
                  (!found->is_unsigned && first >= ASCENDC_TPL_INPUT_BIAS);
         });
}

/// The key is read back, since a value that is too wide spills into the next.
bool is_selected(KeyArguments declared, KeySelections selections, std::uint64_t key) {
  std::array<std::uint64_t, kKeyBits> values{};
  if (declared.size() > values.size()) return true;
  for (std::size_t index = 0; const KeyArgument& argument : declared) {
    const std::uint64_t stored =
        argument.bits < kKeyBits ? key & ((std::uint64_t{1} << argument.bits) - 1) : key;
    const std::optional<std::uint64_t> value = argument.is_unsigned ? value_at(argument, stored) : stored;
    if (!value) return false;
    values[index++] = *value;
    key = argument.bits < kKeyBits ? key >> argument.bits : 0;
  }
  return key == 0 && std::ranges::any_of(selections, [&](KeyArguments selection) {
           std::size_t index = 0;
           return std::ranges::all_of(
               declared, [&](const KeyArgument& it) { return allows(selection, it.name, values[index++]); });
         });
}

}  // namespace

std::uint64_t encode_key(KeyArguments declared, KeySelections selections,
                         std::initializer_list<std::uint64_t> values) {
  std::uint64_t key = 0;
  unsigned bits = 0;
  for (const auto& [argument, value] : std::views::zip(declared, values)) {
    const std::optional<std::uint64_t> stored = argument.is_unsigned ? index_of(argument, value) : value;
    if (!stored || bits + argument.bits > kKeyBits) return INVALID_TILING_KEY;
    key |= bits < kKeyBits ? *stored << bits : 0;
    bits += argument.bits;
  }
  if (taking_notes && selections.size() > 0 && !is_selected(declared, selections, key))
    keys_without_kernel.push_back(key);
  return key;
}

bool lacks_kernel(std::uint64_t key) {
  return key == INVALID_TILING_KEY || std::ranges::contains(keys_without_kernel, key);
}

void forget_keys() { keys_without_kernel.clear(); }

}  // namespace infercheck::host
