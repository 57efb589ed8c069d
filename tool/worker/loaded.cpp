#include "tool/worker/loaded.h"

#include <dlfcn.h>
#include <link.h>

#include "core/text/proto.h"
#include "host/runtime/guard.h"
#include "tool/worker/channel.h"

namespace infercheck::worker {
namespace {

/// Runs code of the library's that is no infer function.
template <typename Body>
void run_guarded(const std::string& activity, Body body) {
  std::string error;
  auto catching = [&] {
    try {
      body();
    } catch (const Error& thrown) {
      error = thrown.what();
    }
  };
  const host::Crash crash = host::guarded([](void* data) { (*static_cast<decltype(catching)*>(data))(); },
                                          &catching, {.patient = true});
  if (crash.kind != nullptr) throw Error(activity + " fails: " + crash.kind);
  if (!error.empty()) throw Error(error);
}

}  // namespace

host::Operator load_operator(const std::string& library, const std::string& op, const std::string& proto) {
  host::arm_guard();
  // An exception cannot pass through the loader, and ends in abort().
  run_guarded("a static initialiser", [&] {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    link_map* map = nullptr;
    if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
      throw Error(std::string("cannot be loaded: ") + dlerror());
    set_library(map->l_ld);
  });
  const std::optional<Signature> declared = proto.empty() ? std::nullopt : std::optional(parse_proto(proto));
  host::Operator result;
  run_guarded("its OpDef", [&] { result = host::describe_operator(op, declared); });
  host::forget_registrations();
  return result;
}

Loaded::Loaded(const protocol::Job& job)
    : job_(job),
      subject_(load_operator(job.library, job.op, job.proto)),
      attachment_(reference::attach_model(subject_.signature())),
      domain_(subject_.signature(), attachment_.model.get(), {job.strings, job.integers, job.chips}),
      target_{subject_, domain_, attachment_.model.get()} {}

}  // namespace infercheck::worker
