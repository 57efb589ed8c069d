#pragma once

#include <cstdint>

// The types that collective operators name in their headers. There is no communicator to ask.
enum HcclResult {
  HCCL_SUCCESS,
  HCCL_E_PARA,
  HCCL_E_PTR,
  HCCL_E_MEMORY,
  HCCL_E_INTERNAL,
  HCCL_E_NOT_SUPPORT,
  HCCL_E_NOT_FOUND
};
using HcclComm = void*;
