# Holds the prototypes, structures and constants of Tercet.C to tercet.h.

const C = Tercet.C
const HEADER_FILE = joinpath(CHECKOUT, "include", "tercet.h")

"The functions whose work the package does through others, or by filling a structure."
const UNNEEDED = [
    r"^samples_(row_major|column_major|stream|cluster)$",
    r"^(mixture|decomposition)_get_(int|text|reals)$",
    r"^(last_error|version_number|options_clear_start|tensor_get)$",
]

const SCALARS = Dict(
    "void" => Cvoid, "double" => Float64, "int32_t" => Int32, "int64_t" => Int64,
    "tercet_status" => Int32, "tercet_progress" => Ptr{Cvoid},
)

function julia_type(declared::AbstractString)::Type
    base = strip(replace(declared, r"\b(const|struct)\b|\*" => ""))
    base == "char" && return count('*', declared) == 1 ? Cstring : Ptr{Cstring}
    type = get(() -> getglobal(C, Symbol(titlecase(chopprefix(base, "tercet_")))), SCALARS, base)
    return foldl((inner, _) -> Ptr{inner}, 1:count('*', declared); init = type)
end

"The name and type in a declaration such as `const double *weights`."
function declared(declaration::AbstractString)::Pair{Symbol,Type}
    callback = match(r"\(\*(\w+)\)", declaration)
    callback === nothing || return Symbol(callback[1]) => Ptr{Cvoid}
    type, name = match(r"^\s*(.*?)(\w+)\s*$"s, declaration)
    return Symbol(name) => julia_type(type)
end

as_pointer(type::Type)::Type = type <: Ref && !(type <: Ptr) ? Ptr{eltype(type)} : type

function compare_with_header(header::String)::Nothing
    @testset "every function is declared as in the header, or is not needed" begin
        bound = Dict(String(prototype.name) => prototype for prototype in C.PROTOTYPES)
        pattern = r"^((?:const |struct )?\w+ \*?)tercet_(\w+)\(([^)]*)\);"m
        for (result, name, parameters) in eachmatch(pattern, header)
            prototype = pop!(bound, name, nothing)
            @test (name, prototype === nothing) == (name, any(occursin(name), UNNEEDED))
            prototype === nothing && continue
            wanted = parameters == "void" ? [] : declared.(split(parameters, ','))
            @test (name, as_pointer.(prototype.arguments)) == (name, last.(wanted))
            @test prototype.result == (result == "tercet_status " ? C.Status : julia_type(result))
            @test Base.method_argnames(only(methods(getglobal(C, prototype.name))))[2:end] ==
                  first.(wanted)
        end
        @test isempty(bound)
    end

    @testset "every structure has the header's fields" begin
        structures = collect(eachmatch(r"typedef struct (tercet_\w+) \{(.*?);\s*\}"s, header))
        @test length(structures) == 4
        for (name, fields) in structures
            type = julia_type(name)
            @test collect(fieldnames(type) .=> fieldtypes(type)) == declared.(split(fields, ';'))
        end
    end

    @testset "every constant has the header's value" begin
        defines = eachmatch(r"#define TERCET_(\w+) (-?\d+)", header)
        values = Dict(Symbol(name) => parse(Int32, value) for (name, value) in defines)
        ours = filter(name -> getglobal(C, name) isa Int32, names(C; all = true))
        @test Dict(name => getglobal(C, name) for name in ours) ⊆ values
        @test filter(name -> occursin(r"^(VALUE|KIND)_", String(name)), keys(values)) ⊆ ours
        @test pkgversion(Tercet) == Tercet.version()
    end
    return nothing
end

if isfile(HEADER_FILE)
    compare_with_header(replace(read(HEADER_FILE, String), r"/\*.*?\*/"s => ""))
else
    skip("the comparison with tercet.h, which needs a checkout")
end

@testset "every function that is declared is used" begin
    folder = joinpath(pkgdir(Tercet), "src")
    files = [joinpath(root, name) for (root, _, names) in walkdir(folder) for name in names]
    source = join(read.(filter(!endswith("prototypes.jl"), files), String))
    is_used(name) = occursin(Regex("C\\.$name\\b|\\b$name\\("), source)
    @test isempty([prototype.name for prototype in C.PROTOTYPES if !is_used(prototype.name)])
end
