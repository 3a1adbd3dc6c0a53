# Times each job through Julia and through C, turn by turn in one process and on the same memory.
#
# julia bindings_julia.jl JOBS_LIBRARY SECONDS [JOB...] prints, with tabs between them: the job, the
# size, the shape, Julia's seconds, C's seconds, and whether the two results are the same.

using Libdl, LinearAlgebra, Random, Tercet

struct Case
    X::Matrix{Float64}
    count::Int
    block_rows::Int
    model::Mixture
    tensor::SymmetricTensor
    path::String
end

"`inputs` of binding_jobs.c."
struct Inputs
    samples::Tercet.C.Samples
    count::Int64
    block_rows::Int64
    model::Ptr{Cvoid}
    tensor::Ptr{Cvoid}
    path::Cstring
end

function Inputs(case::Case)
    (; X, count, block_rows, model, tensor, path) = case
    handles = (model.handle.pointer, tensor.handle.pointer)
    return Inputs(Tercet.describe(X, 1), count, block_rows, handles..., pointer(path))
end

function Case(rows::Int, dim::Int, count::Int, tensor_dim::Int, terms::Int)
    rng = Xoshiro(rows)
    # Unequal weights, without which a deconvolution would refuse two centres.
    truth = Mixture((1:count) .^ 2, 6 * randn(rng, dim, count) / sqrt(dim), I(dim))
    X, tensor = rand(rng, truth, rows), sum_of_cubes(randn(rng, tensor_dim, terms))
    return Case(X, count, isqrt(100 * rows), fit_gaussian(X, count), tensor, tempname())
end

function blocks(case::Case)::Blocks
    ranges = Iterators.partition(axes(case.X, 1), case.block_rows)
    return Blocks(view(case.X, range, :) for range in ranges)
end

function saved_and_loaded(case::Case)::SymmetricTensor
    Tercet.save(case.path, case.tensor)
    return Tercet.load(case.path, SymmetricTensor)
end

const JOBS = (
    cumulant = case -> third_cumulant(case.X)[1, 1, 1],
    decomposition = case -> decompose(case.tensor).weights[1],
    deconvolution = case -> deconvolve(case.X, case.count).weights[1],
    gaussian_fit = case -> fit_gaussian(case.X, case.count).weights[1],
    choosing_k = case -> fit_gaussian(case.X).weights[1],
    standard_errors = case -> stderror(estimate_errors(case.model, case.X)).weights[1],
    labels = case -> predict(case.model, case.X)[end],
    posteriors = case -> posteriors(case.model, case.X)[end],
    streaming = case -> fit_gaussian(blocks(case), case.count).weights[1],
    saving = case -> size(saved_and_loaded(case), 1),
)

# The rows, columns and components; then the dimension and rank of the tensor.
const SIZES = (
    tiny = (500, 2, 2, 4, 3), middling = (20_000, 7, 5, 20, 25), large = (2_000_000, 9, 7, 150, 150)
)
const LEAST_TURNS = 3

"The least time of each of two jobs, which take turns at going first."
function race(jobs::NTuple{2,Function}, seconds::Float64)::Vector{Float64}
    best, deadline, turn = [Inf, Inf], time() + seconds, 0
    while (turn += 1) <= LEAST_TURNS || time() < deadline
        for side in (isodd(turn) ? (1, 2) : (2, 1))
            best[side] = min(best[side], @elapsed jobs[side]())
        end
    end
    return best
end

function shape(name::Symbol, (rows, dim, count, tensor_dim, terms)::NTuple{5,Int})::String
    name in (:decomposition, :saving) && return "d=$tensor_dim n=$terms"
    return "N=$rows d=$dim k=$count"
end

function compare(job::F, in_c::Ptr{Cvoid}, case::Case, seconds::Float64)::Tuple where {F}
    inputs = Ref(Inputs(case))
    sides = (() -> job(case), () -> GC.@preserve case ccall(in_c, Float64, (Ref{Inputs},), inputs))
    same = sides[1]() == sides[2]()
    return (race(sides, seconds)..., same)
end

function main(library::String, seconds::String, chosen::String...)::Nothing
    cases = map(size -> Case(size...), SIZES)
    for name in (isempty(chosen) ? keys(JOBS) : Symbol.(chosen)), size in keys(SIZES)
        in_c = dlsym(dlopen(library), name)
        outcome = compare(JOBS[name], in_c, cases[size], parse(Float64, seconds))
        println(join((name, size, shape(name, SIZES[size]), outcome...), '\t'))
        flush(stdout)
    end
    return nothing
end

main(ARGS...)
