#pragma once

#include "input.hpp"

namespace ockham::cli {

/// `ockham fit`: fits one family on all rows, and shows the model.
struct FitCommand {
    Input input = {};
    std::string model = "linear";

    void run() const;
};

}  // namespace ockham::cli
