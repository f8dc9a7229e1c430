#pragma once

// The one list of what the library can compare, save, load, show and export.

#include <ockham/linear/family.hpp>
#include <ockham/linear/pls_family.hpp>
#include <ockham/neighbors/family.hpp>
#include <ockham/prepare/spectra_traits.hpp>
#include <ockham/prepare/traits.hpp>
#include <ockham/smooth/additive_family.hpp>
#include <ockham/smooth/gp_family.hpp>
#include <ockham/subset/family.hpp>
#include <ockham/symbolic/family.hpp>
#include <ockham/trees/family.hpp>
#include <ockham/validate/traits.hpp>

namespace ockham {

/// From the simplest to the most flexible.
template <Real T>
using Families = TypeList<     //
    MeanFamily<T>,             //
    SubsetFamily<T>,           //
    LinearFamily<T>,           //
    LassoFamily<T>,            //
    RidgeFamily<T>,            //
    PlsFamily<T>,              //
    RobustFamily<T>,           //
    SgdFamily<T>,              //
    FormulaFamily<T>,          //
    PolynomialFamily<T>,       //
    AdditiveFamily<T>,         //
    GaussianProcessFamily<T>,  //
    TreeFamily<T>,             //
    KnnFamily<T>,              //
    ForestFamily<T>,           //
    BoostingFamily<T>>;

/// The models that are made of others.
template <Real T>
using Wrappers = TypeList<LogScaleModel<T>, BlendModel<T>>;

/// What can come before a model: fitted steps, and the records of choices.
template <Real T>
using StepsAndRecords =
    TypeList<ImputeModel<T>, ScaleModel<T>, OneHotModel<T>, PcaModel<T>, PowersModel<T>,
             SplinesModel<T>, BasisModel<T>, StandardNormalVariateModel<T>, SavitzkyGolayModel<T>,
             Tuning, ColumnChoice>;

}  // namespace ockham
