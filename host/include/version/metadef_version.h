#pragma once

// The release whose API these headers have: 9.2.0.
#define METADEF_VERSION_NUM 90200000
