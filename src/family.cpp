#include <ockham/family/detail/c_adjoints.hpp>
#include <ockham/family/detail/c_operators.hpp>
#include <ockham/family/detail/c_statements.hpp>
#include <ockham/family/detail/field_checks.hpp>
#include <ockham/family/detail/field_storage.hpp>
#include <ockham/family/detail/view_tables.hpp>

namespace ockham {

template Eigen::VectorXf FieldReader::vector<float>() const;
template Eigen::VectorXd FieldReader::vector<double>() const;
template RowMatrix<float> FieldReader::matrix<float>(Index, bool) const;
template RowMatrix<double> FieldReader::matrix<double>(Index, bool) const;

}  // namespace ockham
