// The one unit that compiles the model files' reader and writer.

#include "save.hpp"

#include <ockham/io/json.hpp>

namespace ockham::cli {

void require_output_path(const std::string& path, const std::string& input) {
    std::error_code absent;
    detail::require(!std::filesystem::equivalent(path, input, absent), "'", path,
                    "' is being read, and would be lost: write to another file");
    // Opening a pipe to try it would end its reader's input.
    if (!std::filesystem::is_fifo(path, absent)) const AtomicFile trial(path);
}

void save_fit(const std::string& path, const FitToSave& fit, const Input& input) {
    require_output_path(path, input.file);
    save_model(path, SavedModel<>{fit.model, fit.target, fit.description,
                                  Conformal(fit.held_out_residuals), input.csv.missing});
}

SavedModel<> load_fit(const std::string& path) { return load_model(path); }

}  // namespace ockham::cli
