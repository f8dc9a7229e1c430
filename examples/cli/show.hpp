#pragma once

#include <string>

namespace ockham::cli {

/// `ockham show`: prints what a model file holds.
struct ShowCommand {
    std::string model = {};
    bool json = false;
    bool dot = false;

    void run() const;
};

}  // namespace ockham::cli
