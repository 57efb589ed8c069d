#pragma once

#include "acl/acl_platform.h"

// The little of the runtime that tiling asks for.

using aclrtExceptionInfo = struct rtExceptionInfo;

enum aclrtDevAttr {
  ACL_DEV_ATTR_AICPU_CORE_NUM = 1,
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
};

/// Every package is of the release that version/metadef_version.h names.
extern "C" aclError aclsysGetVersionNum(char* package, int32_t* version);
extern "C" const char* aclrtGetSocName();
