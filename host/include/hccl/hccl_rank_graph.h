#pragma once

#include "hccl/hccl_types.h"

enum CommTopo {
  COMM_TOPO_RESERVED = -1,
  COMM_TOPO_CLOS,
  COMM_TOPO_1DMESH,
  COMM_TOPO_910_93,
  COMM_TOPO_310P,
  COMM_TOPO_A2AXSERVER,
  COMM_TOPO_CUSTOM,
};
