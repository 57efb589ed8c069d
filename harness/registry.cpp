#include "harness/registry.h"

#include <gtest/gtest.h>

#include <deque>
#include <ranges>

#include "core/error.h"
#include "harness/fake_node.h"
#include "host/runtime/call.h"
#include "host/runtime/guard.h"
#include "infercheck/helpers/fakers.h"
#include "platform/platform_infos_def.h"

namespace infercheck::harness {
namespace {

using Lookup = gert::OpImplKernelRegistry::OpImplFunctions;

constexpr std::size_t kMostOperators = 512;

struct Offer {
  host::RegisteredOperator op;
  Lookup lookup;
  std::string chip;
  host::TilingFunctions tiling;
};

std::deque<Offer> offers;
std::vector<RecordedCall> calls;

template <typename Context>
std::uint32_t call_guarded(const std::string& op, std::uint32_t (*function)(Context*), Context* context) {
  std::uint32_t status = ge::GRAPH_FAILED;
  auto call = [&] { status = function(context); };
  if (!host::chip_of_tests.empty()) host::running_call.chip = host::chip_of_tests;
  const host::Crash crash =
      host::guarded([](void* data) { (*static_cast<decltype(call)*>(data))(); }, &call, {.patient = true});
  host::end_call();
  if (crash.kind != nullptr)
    ADD_FAILURE_AT(nullptr, -1) << "the function of " << op << " crashes (" << crash.kind << ")";
  return status;
}

// A test calls a plain function pointer, which alone must say whose function is meant.
[[gnu::noinline]] std::uint32_t call(std::size_t slot, gert::InferShapeContext* context) {
  const host::RegisteredOperator& op = offers[slot].op;
  const auto run = [&] { return call_guarded(op.signature.op, op.functions.shape, context); };
  if (context == nullptr) return run();
  FakeNode& node = FakeNode::owner_of(context);
  std::optional<RecordedCall> recorded = record_inputs(op, node);
  const std::uint32_t status = run();
  node.copy_outputs();
  if (recorded) record_answer(node, status, calls.emplace_back(std::move(*recorded)));
  return status;
}

[[gnu::noinline]] std::uint32_t call(std::size_t slot, gert::InferDataTypeContext* context) {
  return call_guarded(offers[slot].op.signature.op, offers[slot].op.functions.dtype, context);
}

[[gnu::noinline]] std::uint32_t call(std::size_t slot, gert::InferShapeRangeContext* context) {
  return call_guarded(offers[slot].op.signature.op, offers[slot].op.functions.range, context);
}

[[gnu::noinline]] std::uint32_t call(std::size_t slot, gert::TilingContext* context) {
  const Offer& offer = offers[slot];
  const auto run = [&] { return call_guarded(offer.op.signature.op, offer.tiling.tile, context); };
  // Without a signature, no case can say the call.
  if (context == nullptr || offer.op.signature.inputs.empty()) return run();
  FakeNode& node = FakeNode::owner_of(context);
  std::optional<RecordedCall> recorded = record_inputs(offer.op, node);
  const std::uint32_t status = run();
  // Nor can a case say a view.
  if (!recorded || std::ranges::any_of(std::views::iota(0UZ, node.tensors.size()),
                                       [&](std::size_t it) { return context->InputIsView(it); }))
    return status;
  const std::string named =
      node.tiling.platform == nullptr ? "" : node.tiling.platform->text("version", "Short_SoC_version");
  recorded->call.chip = offer.op.tiling.contains(named) ? named : offer.chip;
  recorded->call.tiler = Tiler::graph;
  recorded->call.deterministic = node.tiling.deterministic == 1;
  record_answer(node, status, calls.emplace_back(std::move(*recorded)));
  return status;
}

[[gnu::noinline]] std::uint32_t call(std::size_t slot, gert::KernelContext* context) {
  const Offer& offer = offers[slot];
  if (offer.tiling.parse == nullptr) return ge::GRAPH_SUCCESS;
  return call_guarded(offer.op.signature.op, offer.tiling.parse,
                      reinterpret_cast<gert::TilingParseContext*>(context));
}

template <typename Context, std::size_t kSlot>
std::uint32_t call_slot(Context* context) {
  return call(kSlot, context);
}

template <typename Context>
auto stand_in(std::uint32_t (*function)(Context*), std::size_t slot) {
  static constexpr auto kStandIns = []<std::size_t... kSlots>(std::index_sequence<kSlots...>) {
    return std::array<decltype(function), kMostOperators>{call_slot<Context, kSlots>...};
  }(std::make_index_sequence<kMostOperators>());
  return function == nullptr ? nullptr : kStandIns[slot];
}

}  // namespace

void offer_to_tests(host::RegisteredOperator op, const std::string& chip) {
  const std::size_t slot = offers.size();
  if (slot == kMostOperators)
    throw Error("one file tests more than " + std::to_string(kMostOperators) + " operators");
  Lookup lookup{stand_in(op.functions.shape, slot), stand_in(op.functions.dtype, slot),
                stand_in(op.functions.range, slot)};
  const host::TilingFunctions tiling =
      op.tiling.contains(chip) ? op.tiling.at(chip) : host::TilingFunctions();
  if (tiling.tile != nullptr) {
    lookup.tiling = stand_in(tiling.tile, slot);
    lookup.tiling_parse = stand_in<gert::KernelContext>([](gert::KernelContext*) { return 0U; }, slot);
    lookup.gen_simplifiedkey = tiling.simplify_key;
    lookup.compile_info_creator = tiling.create_compile_info;
    lookup.compile_info_deleter = tiling.destroy_compile_info;
  }
  for (std::size_t port = 0; port < op.signature.inputs.size(); ++port)
    lookup.inputs_dependency |= op.signature.inputs[port].data_dependent ? mask_bit(port) : 0;
  offers.push_back({std::move(op), lookup, chip, tiling});
}

std::vector<RecordedCall> take_calls() { return std::exchange(calls, {}); }

}  // namespace infercheck::harness

namespace gert {

using namespace infercheck::harness;

const OpImplKernelRegistry::OpImplFunctions* OpImplSpaceRegistryV2::GetOpImpl(const char* op) const {
  if (op == nullptr) return nullptr;
  for (const Offer& offer : offers) {
    if (offer.op.signature.op == op) return &offer.lookup;
  }
  on_unknown_operator(op);
  return nullptr;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance() {
  static DefaultOpImplSpaceRegistryV2 instance;
  return instance;
}

std::shared_ptr<OpImplSpaceRegistryV2> DefaultOpImplSpaceRegistryV2::GetSpaceRegistry() const {
  return std::make_shared<OpImplSpaceRegistryV2>();
}

OpImplRegistry& OpImplRegistry::GetInstance() {
  static OpImplRegistry instance;
  return instance;
}

const OpImplKernelRegistry::OpImplFunctions* OpImplRegistry::GetOpImpl(const std::string& op) const {
  return OpImplSpaceRegistryV2().GetOpImpl(op.c_str());
}

}  // namespace gert
