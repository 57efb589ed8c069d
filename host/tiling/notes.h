#pragma once

#include "host/runtime/call.h"

namespace infercheck::host {

/// Those of the running call, or some that nothing reads if it takes none.
inline TilingNotes& tiling_notes() {
  static TilingNotes unread;
  return taking_notes ? running_call.outcome->tiling.notes : unread;
}

/// Whether the running call has been given this key for template arguments that have no kernel.
bool lacks_kernel(std::uint64_t key);
void forget_keys();

}  // namespace infercheck::host
