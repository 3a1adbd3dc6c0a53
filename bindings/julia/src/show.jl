counted(count::Real, noun::String)::String =
    "$(isinteger(count) && count < 1e15 ? Int(count) : count) $noun$(count == 1 ? "" : "s")"

function Base.show(io::IO, mixture::Mixture)::Nothing
    dim, count = size(mixture.means)
    background = mixture.background === nothing ? "" : " and a background"
    components = counted(count, "component")
    return print(io, "Mixture of $components$background in ", counted(dim, "dimension"))
end

function Base.show(io::IO, decomposition::Decomposition)::Nothing
    dim, rank = size(decomposition.components)
    return print(io, "Decomposition of rank $rank in ", counted(dim, "dimension"))
end

function Base.show(io::IO, moments::Moments)::Nothing
    rows = counted(nobs(moments), "row")
    return print(io, "Moments of $rows in ", counted(moments.dim, "dimension"))
end

Base.show(io::IO, blocks::Blocks)::Nothing = print(io, "Blocks from ", summary(blocks.blocks))
Base.show(io::IO, cluster::Cluster)::Nothing =
    print(io, "Cluster with ", counted(cluster.columns, "column"))

"The most lines that one matrix takes where the output is limited, as in the REPL."
const MATRIX_LINES = 10

function show_matrix(io::IO, title::String, matrix::AbstractMatrix{Float64})::Nothing
    isempty(matrix) && return nothing
    println(io, "\n", title, ":")
    # Base keeps four lines of the display for itself.
    Base.print_matrix(IOContext(io, :displaysize => (MATRIX_LINES + 4, displaysize(io)[2])), matrix)
    return nothing
end

function show_parameters(io::IO, mixture::Mixture)::Nothing
    show_matrix(io, "weights", mixture.weights')
    show_matrix(io, "means, one in each column", mixture.means)
    show_matrix(io, "covariance", mixture.covariance)
    mixture.background === nothing || print(io, "\nbackground: ", mixture.background)
    return nothing
end

function show_parameters(io::IO, decomposition::Decomposition)::Nothing
    show_matrix(io, "weights", decomposition.weights')
    return show_matrix(io, "components, one in each column", decomposition.components)
end

function Base.show(io::IO, ::MIME"text/plain", result::Result)::Nothing
    show(io, result)
    get(io, :compact, false) && return nothing
    compact = IOContext(io, :compact => true)
    show_parameters(compact, result)
    entries = diagnostic_pairs(result)
    isempty(entries) && return nothing
    print(io, "\ndiagnostics:")
    width = maximum(entry -> length(String(entry.first)), entries)
    for (name, value) in entries
        print(compact, "\n ", rpad(name, width + 2), value)
    end
    return nothing
end
