# The functions of tercet.h that the package uses. A test holds them to it.

@prototypes begin
    # Failures
    status_name(status::Int32)::Cstring
    last_error_from(first_index::Int32)::Cstring
    last_error_row()::Int64
    last_error_column()::Int64
    last_error_slice()::Int64
    last_error_residual()::Float64

    # Versions
    version()::Cstring
    check_version(header_version_number::Int32)::Status

    # Handles
    options_free(options::Ptr{Options})::Cvoid
    tensor_free(tensor::Ptr{Tensor})::Cvoid
    moments_free(moments::Ptr{Moments})::Cvoid
    decomposition_free(decomposition::Ptr{Decomposition})::Cvoid
    mixture_free(mixture::Ptr{Mixture})::Cvoid
    bytes_free(bytes::Ptr{Bytes})::Cvoid

    # Options
    options_new(out::Ptr{Ptr{Options}})::Status
    options_set_int(options::Ptr{Options}, name::Cstring, value::Int64)::Status
    options_set_real(options::Ptr{Options}, name::Cstring, value::Float64)::Status
    options_set_text(options::Ptr{Options}, name::Cstring, value::Cstring)::Status
    options_set_progress(options::Ptr{Options}, callback::Ptr{Cvoid}, context::Ptr{Cvoid})::Status
    options_set_start_components(
        options::Ptr{Options}, components::Ptr{Float64}, dim::Int64, rank::Int64,
    )::Status
    options_set_start_parameters(
        options::Ptr{Options}, weights::Ptr{Float64}, means::Ptr{Float64}, covariance::Ptr{Float64},
        dim::Int64, count::Int64,
    )::Status
    options_set_start_mixture(options::Ptr{Options}, mixture::Ptr{Mixture})::Status
    options_set_start_labels(options::Ptr{Options}, labels::Ptr{Int32}, rows::Int64)::Status

    # Tensors
    tensor_from_dense(entries::Ptr{Float64}, dim::Int64, out::Ptr{Ptr{Tensor}})::Status
    tensor_from_dense_averaged(entries::Ptr{Float64}, dim::Int64, out::Ptr{Ptr{Tensor}})::Status
    tensor_from_packed(entries::Ptr{Float64}, dim::Int64, out::Ptr{Ptr{Tensor}})::Status
    tensor_from_components(
        components::Ptr{Float64}, dim::Int64, rank::Int64, out::Ptr{Ptr{Tensor}},
    )::Status
    third_cumulant(samples::Ref{Samples}, options::Ptr{Options}, out::Ptr{Ptr{Tensor}})::Status
    tensor_dim(tensor::Ptr{Tensor})::Int64
    tensor_packed_length(tensor::Ptr{Tensor})::Int64
    tensor_to_dense(tensor::Ptr{Tensor}, out::Ptr{Float64}, capacity::Int64)::Status
    tensor_to_packed(tensor::Ptr{Tensor}, out::Ptr{Float64}, capacity::Int64)::Status
    tensor_contract(
        tensor::Ptr{Tensor}, vector::Ptr{Float64}, length::Int64, out::Ptr{Float64},
        capacity::Int64,
    )::Status
    tensor_norm(tensor::Ptr{Tensor}, out::Ptr{Float64})::Status

    # Diagnostics
    decomposition_get_real(
        decomposition::Ptr{Decomposition}, name::Cstring, out::Ptr{Float64},
    )::Status
    decomposition_diagnostics(
        decomposition::Ptr{Decomposition}, out::Ptr{Ptr{Diagnostic}}, length::Ptr{Int64},
    )::Status
    mixture_get_real(mixture::Ptr{Mixture}, name::Cstring, out::Ptr{Float64})::Status
    mixture_diagnostics(
        mixture::Ptr{Mixture}, out::Ptr{Ptr{Diagnostic}}, length::Ptr{Int64},
    )::Status

    # Decomposition
    decompose(
        tensor::Ptr{Tensor}, rank::Int64, options::Ptr{Options}, out::Ptr{Ptr{Decomposition}},
    )::Status
    decomposition_dim(decomposition::Ptr{Decomposition})::Int64
    decomposition_rank(decomposition::Ptr{Decomposition})::Int64
    decomposition_components(
        decomposition::Ptr{Decomposition}, out::Ptr{Float64}, capacity::Int64,
    )::Status
    decomposition_directions(
        decomposition::Ptr{Decomposition}, out::Ptr{Float64}, capacity::Int64,
    )::Status
    decomposition_weights(
        decomposition::Ptr{Decomposition}, out::Ptr{Float64}, capacity::Int64,
    )::Status
    decomposition_tensor(decomposition::Ptr{Decomposition}, out::Ptr{Ptr{Tensor}})::Status
    diagonalize(
        first::Ptr{Float64}, second::Ptr{Float64}, dim::Int64, rank::Int64, out::Ptr{Float64},
        capacity::Int64, found::Ptr{Int64},
    )::Status
    match_components(
        components::Ptr{Float64}, reference::Ptr{Float64}, dim::Int64, rank::Int64,
        order::Ptr{Int64}, capacity::Int64, distance::Ptr{Float64},
    )::Status

    # Fitting mixtures
    fit_gaussian(
        samples::Ref{Samples}, count::Int64, options::Ptr{Options}, out::Ptr{Ptr{Mixture}},
    )::Status
    deconvolve(
        samples::Ref{Samples}, count::Int64, options::Ptr{Options}, out::Ptr{Ptr{Mixture}},
    )::Status
    mixture_estimate_errors(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, out::Ptr{Ptr{Mixture}},
    )::Status

    # Mixtures
    mixture_new(
        weights::Ptr{Float64}, means::Ptr{Float64}, covariance::Ptr{Float64}, dim::Int64,
        count::Int64, out::Ptr{Ptr{Mixture}},
    )::Status
    mixture_with_background(
        mixture::Ptr{Mixture}, weight::Float64, log_density::Float64, out::Ptr{Ptr{Mixture}},
    )::Status
    mixture_reorder(
        mixture::Ptr{Mixture}, reference::Ptr{Float64}, dim::Int64, count::Int64,
        out::Ptr{Ptr{Mixture}},
    )::Status
    mixture_count(mixture::Ptr{Mixture})::Int64
    mixture_classes(mixture::Ptr{Mixture})::Int64
    mixture_dim(mixture::Ptr{Mixture})::Int64
    mixture_weights(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_means(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_covariance(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_background(
        mixture::Ptr{Mixture}, weight::Ptr{Float64}, log_density::Ptr{Float64},
    )::Status
    mixture_weight_errors(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_mean_errors(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_covariance_errors(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_discriminant_dim(mixture::Ptr{Mixture})::Int64
    mixture_discriminant_centre(mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64)::Status
    mixture_discriminant_directions(
        mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64,
    )::Status
    mixture_discriminant_separations(
        mixture::Ptr{Mixture}, out::Ptr{Float64}, capacity::Int64,
    )::Status

    # Scoring and simulating rows
    mixture_labels(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, out::Ptr{Int32},
        capacity::Int64,
    )::Status
    mixture_posteriors(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, order::Int32,
        out::Ptr{Float64}, capacity::Int64,
    )::Status
    mixture_log_densities(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, out::Ptr{Float64},
        capacity::Int64,
    )::Status
    mixture_denoise(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, order::Int32,
        out::Ptr{Float64}, capacity::Int64,
    )::Status
    mixture_project(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, options::Ptr{Options}, order::Int32,
        out::Ptr{Float64}, capacity::Int64,
    )::Status
    mixture_simulate(
        mixture::Ptr{Mixture}, rows::Int64, options::Ptr{Options}, order::Int32, out::Ptr{Float64},
        capacity::Int64, labels::Ptr{Int32}, label_capacity::Int64,
    )::Status
    frame_labels(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, out::Ptr{Int32}, capacity::Int64,
    )::Status
    frame_posteriors(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, order::Int32, out::Ptr{Float64},
        capacity::Int64,
    )::Status
    frame_log_densities(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, out::Ptr{Float64}, capacity::Int64,
    )::Status
    frame_denoise(
        mixture::Ptr{Mixture}, samples::Ref{Samples}, order::Int32, out::Ptr{Float64},
        capacity::Int64,
    )::Status

    # The accumulator
    moments_new(dim::Int64, out::Ptr{Ptr{Moments}})::Status
    moments_add(moments::Ptr{Moments}, samples::Ref{Samples}, options::Ptr{Options})::Status
    moments_merge(moments::Ptr{Moments}, other::Ptr{Moments})::Status
    moments_dim(moments::Ptr{Moments})::Int64
    moments_rows(moments::Ptr{Moments}, out::Ptr{Float64})::Status
    moments_mean(moments::Ptr{Moments}, out::Ptr{Float64}, capacity::Int64)::Status
    moments_covariance(moments::Ptr{Moments}, out::Ptr{Float64}, capacity::Int64)::Status
    moments_third_cumulant(moments::Ptr{Moments}, out::Ptr{Ptr{Tensor}})::Status
    moments_deconvolve(
        moments::Ptr{Moments}, count::Int64, options::Ptr{Options}, out::Ptr{Ptr{Mixture}},
    )::Status
    moments_fit_gaussian(
        moments::Ptr{Moments}, count::Int64, options::Ptr{Options}, out::Ptr{Ptr{Mixture}},
    )::Status

    # Rows beyond memory, and beyond one machine
    answer(
        samples::Ref{Samples}, request::Ptr{Cvoid}, size::Int64, options::Ptr{Options},
        out::Ptr{Ptr{Bytes}},
    )::Status
    replies_add(replies::Ptr{Replies}, reply::Ptr{Cvoid}, size::Int64)::Status

    # Saving and loading
    bytes_data(bytes::Ptr{Bytes})::Ptr{Cvoid}
    bytes_size(bytes::Ptr{Bytes})::Int64
    saved_kind(bytes::Ptr{Cvoid}, size::Int64, out::Ptr{Int32})::Status
    tensor_save(tensor::Ptr{Tensor}, out::Ptr{Ptr{Bytes}})::Status
    tensor_load(bytes::Ptr{Cvoid}, size::Int64, out::Ptr{Ptr{Tensor}})::Status
    moments_save(moments::Ptr{Moments}, out::Ptr{Ptr{Bytes}})::Status
    moments_load(bytes::Ptr{Cvoid}, size::Int64, out::Ptr{Ptr{Moments}})::Status
    decomposition_save(decomposition::Ptr{Decomposition}, out::Ptr{Ptr{Bytes}})::Status
    decomposition_load(bytes::Ptr{Cvoid}, size::Int64, out::Ptr{Ptr{Decomposition}})::Status
    mixture_save(mixture::Ptr{Mixture}, out::Ptr{Ptr{Bytes}})::Status
    mixture_load(bytes::Ptr{Cvoid}, size::Int64, out::Ptr{Ptr{Mixture}})::Status
end
