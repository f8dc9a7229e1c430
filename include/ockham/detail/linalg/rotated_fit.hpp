#pragma once

#include <ockham/core/types.hpp>

namespace ockham::detail {

/// The state of the fit to the rows so far, padded with zeros to a multiple of four inputs.
struct RotatedFit {
    explicit RotatedFit(Index width)
        : above(RowMatrix<double>::Zero(width, width)),
          diagonal(Eigen::VectorXd::Zero(width)),
          slopes(diagonal),
          peaks(diagonal) {}

    RowMatrix<double> above;  // R, without its diagonal
    Eigen::VectorXd diagonal;
    Eigen::VectorXd slopes;
    Eigen::VectorXd peaks;  // the largest |cell - origin| of each input so far
};

}  // namespace ockham::detail
