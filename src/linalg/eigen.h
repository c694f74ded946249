// Eigen's core, as a system header: otherwise g++ prints thousands of warnings
// about it when the package is installed.
#ifndef HGIBBS_LINALG_EIGEN_H
#define HGIBBS_LINALG_EIGEN_H

#pragma GCC system_header
#include <Eigen/Core>

#endif
