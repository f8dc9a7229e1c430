// nanoflann and mlpack behind one interface.

#include <mlpack/core.hpp>
#include <mlpack/methods/neighbor_search.hpp>
#include <nanoflann.hpp>

namespace {

struct Index {
    virtual ~Index() = default;
    virtual void search(const void* queries, int count, int k, int threads, std::uint32_t* rows,
                        void* distances) = 0;
};

/// With the dimension fixed at compile time, which is nanoflann at its fastest.
template <class T, int Cols>
struct Nanoflann : Index {
    struct Points {
        const T* values;
        std::size_t rows;
        int cols;
        std::size_t kdtree_get_point_count() const { return rows; }
        T kdtree_get_pt(std::size_t i, std::size_t j) const {
            return values[i * (Cols > 0 ? Cols : cols) + j];
        }
        bool kdtree_get_bbox(auto&) const { return false; }
    };
    using Metric =
        std::conditional_t<(Cols > 0 && Cols < 8), nanoflann::L2_Simple_Adaptor<T, Points>,
                           nanoflann::L2_Adaptor<T, Points>>;

    Nanoflann(const T* values, int rows, int cols, int leaf, int threads)
        : points{values, std::size_t(rows), cols},
          tree(cols, points,
               {std::size_t(leaf), nanoflann::KDTreeSingleIndexAdaptorFlags::None,
                unsigned(threads)}) {}

    void search(const void* queries, int count, int k, int threads, std::uint32_t* rows,
                void* distances) override {
#pragma omp parallel for schedule(dynamic, 64) num_threads(threads)
        for (long i = 0; i < count; ++i) {
            tree.knnSearch(static_cast<const T*>(queries) + i * points.cols, k, rows + i * k,
                           static_cast<T*>(distances) + i * k);
        }
    }

    Points points;
    nanoflann::KDTreeSingleIndexAdaptor<Metric, Points, Cols> tree;
};

template <class T>
struct Mlpack : Index {
    Mlpack(const T* values, int rows, int cols, bool dual)
        : cols(cols),
          knn(arma::Mat<T>(values, cols, rows),
              dual ? mlpack::DUAL_TREE_MODE : mlpack::SINGLE_TREE_MODE) {}

    void search(const void* queries, int count, int k, int, std::uint32_t* rows, void*) override {
        arma::Mat<std::size_t> found;
        arma::Mat<T> distances;
        knn.Search(arma::Mat<T>(static_cast<const T*>(queries), cols, count), k, found, distances);
        std::copy(found.begin(), found.end(), rows);
    }

    int cols;
    mlpack::NeighborSearch<mlpack::NearestNeighborSort, mlpack::EuclideanDistance, arma::Mat<T>>
        knn;
};

template <class T, int... Cols>
Index* nanoflann_of(const void* points, int rows, int cols, int leaf, int threads) {
    const auto* values = static_cast<const T*>(points);
    Index* index = nullptr;
    ((cols == Cols && (index = new Nanoflann<T, Cols>(values, rows, cols, leaf, threads))), ...);
    return index ? index : new Nanoflann<T, -1>(values, rows, cols, leaf, threads);
}

}  // namespace

extern "C" {

Index* nanoflann_build(int bytes, const void* points, int rows, int cols, int leaf, int threads) {
    return (bytes == 4
                ? nanoflann_of<float, 2, 3, 4, 5, 8, 10>
                : nanoflann_of<double, 2, 3, 4, 5, 8, 10>)(points, rows, cols, leaf, threads);
}

Index* mlpack_build(int bytes, const void* points, int rows, int cols, int dual, int) {
    if (bytes == 4) return new Mlpack(static_cast<const float*>(points), rows, cols, dual);
    return new Mlpack(static_cast<const double*>(points), rows, cols, dual);
}

void search(Index* index, const void* queries, int count, int k, int threads, std::uint32_t* rows,
            void* distances) {
    index->search(queries, count, k, threads, rows, distances);
}

void release(Index* index) { delete index; }
}
