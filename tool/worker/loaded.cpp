#include "tool/worker/loaded.h"

#include <dlfcn.h>
#include <link.h>

#include "core/cxx/proto.h"
#include "host/runtime/guard.h"
#include "reference/family.h"
#include "tool/worker/channel.h"
#include "tool/worker/own_model.h"

namespace infercheck::worker {
namespace {

/// Runs code of the library's that is no infer function.
template <typename Body>
void run_guarded(const std::string& activity, Body body) {
  std::exception_ptr error;
  auto catching = [&] {
    try {
      body();
    } catch (const Error&) {
      error = std::current_exception();
    }
  };
  const host::Crash crash = host::guarded([](void* data) { (*static_cast<decltype(catching)*>(data))(); },
                                          &catching, {.patient = true});
  if (crash.kind != nullptr) throw Error(activity + " fails: " + crash.kind);
  if (error) std::rethrow_exception(error);
}

reference::Attachment attach_own_model(const Signature& signature) try {
  reference::Attachment attachment;
  run_guarded("reading it", [&] { attachment = reference::attach_model(signature); });
  if (!attachment.mismatch.empty())
    throw Error("its signature is not the operator's: " + attachment.mismatch);
  if (!attachment.model) throw Error("its .operators has no line for " + signature.op);
  return {.model = watch_model(std::move(attachment.model))};
} catch (const Error& error) {
  throw model_fault(error.what());
}

reference::Attachment attach(const protocol::Job& job, const host::Subject& subject, bool has_own_model) {
  const Signature& signature = subject.signature();
  // An answer needs no model, and is most wanted while one is being written.
  if (job.task == protocol::Task::infer) return {};
  if (!subject.functions().infers_shapes()) return {};
  if (job.family.empty())
    return has_own_model ? attach_own_model(signature) : reference::attach_model(signature);
  try {
    std::unique_ptr<reference::Model> model;
    run_guarded("reading it", [&] { model = reference::join_family(signature, job.family); });
    return {.model = has_own_model ? watch_model(std::move(model)) : std::move(model)};
  } catch (const Error& error) {
    throw ConfigError(std::string("its family in infercheck.toml cannot be used: ") + error.what());
  }
}

}  // namespace

void load_library(const std::string& library) {
  host::arm_guard();
  // An exception cannot pass through the loader, and ends in abort().
  run_guarded("a static initialiser", [&] {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    link_map* map = nullptr;
    if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) {
      const std::string cause = std::string("cannot be loaded: ") + dlerror();
      if (cause.find("undefined symbol") != std::string::npos) throw Error(cause);
      throw MachineError(cause);
    }
    add_library(map->l_ld);
  });
}

void send_census(const std::string& library) {
  load_library(library);
  run_guarded("an OpDef", [] {
    for (const auto& [op, functions, has_definition, has_more, chips] : host::list_registry()) {
      send(protocol::Registered{op, functions.shape != nullptr, !functions.followers.empty(),
                                functions.dtype != nullptr, has_definition, has_more, chips});
    }
  });
}

host::RegisteredOperator describe_loaded(const std::string& op, const std::string& proto, bool must_infer) {
  const std::optional<Signature> declared = proto.empty() ? std::nullopt : std::optional(parse_proto(proto));
  host::RegisteredOperator result;
  run_guarded("its OpDef", [&] { result = host::describe_operator(op, declared, must_infer); });
  return result;
}

host::TilingFunctions describe_loaded_tiling(const std::string& op) {
  host::TilingFunctions functions;
  run_guarded("its OpDef", [&] { functions = host::describe_tiling(op); });
  return functions;
}

host::RegisteredOperator load_operator(const protocol::Job& job, const std::string& library,
                                       const std::string& proto,
                                       const std::vector<protocol::TilingLibrary>& tiling) {
  forget_libraries();
  load_library(library);
  host::RegisteredOperator result = describe_loaded(job.op, proto, !job.is_only_tiled);
  host::forget_registrations();
  for (const auto& [tiling_library, chips] : tiling) {
    load_library(tiling_library);
    const host::TilingFunctions functions = describe_loaded_tiling(job.op);
    host::forget_registrations();
    for (const std::string& chip : chips) host::add_tiling(result, chip, functions);
  }
  return result;
}

properties::Target target_for(const protocol::Job& job, host::Subject& subject,
                              const properties::Domain& domain, reference::Model* model) {
  return {.subject = subject,
          .domain = domain,
          .model = model,
          .namesake = job.namesake,
          .severities = job.severities,
          .may_not_broadcast = job.may_not_broadcast,
          .has_legacy_function = job.has_legacy_function,
          .tiling = {job.kernel_keys, job.has_generated_aclnn}};
}

Loaded::Loaded(const protocol::Job& job)
    : job_(job),
      first_shipped_(reference::Registration::first()),
      subject_(load_operator(job, job.library, job.proto, job.tiling)),
      attachment_(attach(job, subject_, reference::Registration::first() != first_shipped_)),
      domain_(subject_.signature(), attachment_.model.get(), {job.strings, job.integers, job.chips}),
      target_(target_for(job, subject_, domain_, attachment_.model.get())) {}

}  // namespace infercheck::worker
