#include <ockham/io/json/files.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                        \
    template std::string model_to_json(const SavedModel<T>&);                                 \
    template SavedModel<T> detail::json::load_text(std::string_view, const ModelLoaders<T>&); \
    template SavedModel<T> detail::json::load_file(const FilePath&, const ModelLoaders<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
