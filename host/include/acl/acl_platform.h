#pragma once

#include <cstdint>

using aclError = int;
inline constexpr aclError ACL_SUCCESS = 0;

/// Of what a device can be asked, inference needs only this.
enum aclplatformDevInfo { ACL_PLATFORM_NPU_ARCH };

extern "C" aclError aclplatformGetDeviceInfo(aclplatformDevInfo what, char* text, uint32_t room);
