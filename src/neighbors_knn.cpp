#include <ockham/neighbors/detail/knn_fit.hpp>
#include <ockham/neighbors/detail/prediction.hpp>
#include <ockham/neighbors/detail/tuning.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                           \
    template class KnnModel<T>;                                                                  \
    template KnnModel<T> Knn::fit(const Dataset<T>&) const;                                      \
    template IndexOptions Knn::index_options(const OneHotModel<T>&) const;                       \
    template std::shared_ptr<const SubsetScorer<T>> Knn::subset_scorer(const Dataset<T>&) const; \
    template std::optional<Eigen::VectorX<T>> Knn::out_of_fold(const Dataset<T>&, const Folds&)  \
        const;                                                                                   \
    template std::optional<Eigen::MatrixX<T>> Knn::out_of_fold_all(                              \
        std::span<const Knn>, const Dataset<T>&, const Folds&);                                  \
    template TunedModel<T, Knn> TunedKnn::fit(const Dataset<T>&) const;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
