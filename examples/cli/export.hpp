#pragma once

#include "input.hpp"

namespace ockham::cli {

/// `ockham export`: writes a saved model as one C99 file.
struct ExportCommand {
    std::string model = {};
    std::optional<std::string> output = {};
    std::string name = "model";
    bool use_float = false;
    /// Without one, intervals of 95% are written if the model has any.
    std::optional<double> level = {};
    bool no_interval = false;
    /// If it names a file, the rows to measure the C code on.
    Input input = {};

    void run() const;
};

}  // namespace ockham::cli
