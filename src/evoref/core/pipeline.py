"""Numba's compiler, changed in three ways for evoref's own kernels. It uses private classes.

1. A helper may return an array although there are no reference counts: ours are all views.
2. A helper is not turned into machine code by itself, only within the entries that call it.
   That halves the compile time.
3. Vector loops are hardly unrolled. Rows are short, and more leaves much to a scalar tail.
"""

from typing import Any

from llvmlite import ir
from numba.core import analysis, codegen, compiler, lowering, registry, typed_passes, types
from numba.core.compiler_machinery import register_pass

_FEATURES = registry.cpu_target.target_context.codegen().magic_tuple()[2]
# Vectors a pass. AVX2 has only 16 registers, too few for two, and its loops get no vector tail.
_INTERLEAVE = 1 if "+avx2" in _FEATURES and "+avx512f" not in _FEATURES else 2


@register_pass(mutates_CFG=True, analysis_only=False)
class _TypesWithViews(typed_passes.NopythonTypeInference):
    _name = "evoref_type_inference"

    def run_pass(self, state: Any) -> bool:
        context = state.targetctx
        state.targetctx = context.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = context


class _ShortLoops(lowering.Lower):
    def post_lower(self) -> None:
        super().post_lower()
        module, function = self.module, self.function
        if "alwaysinline" not in function.attributes:
            function.attributes.add("noinline")
        hints = (
            module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(_INTERLEAVE)]),
            module.add_metadata(["llvm.loop.unroll.runtime.disable"]),
        )
        for label in analysis.compute_cfg_from_blocks(self.blocks).loops():
            header = self.blkmap[label]
            loop = ir.MDValue(module, hints, name=str(len(module.metadata)))
            loop.operands = (loop, *hints)  # LLVM knows a loop by a node that holds itself
            for block in function.blocks[function.blocks.index(header) :]:
                if block.terminator is not None and header in block.terminator.operands:
                    block.terminator.set_metadata("llvm.loop", loop)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "evoref_lowering"
    lowering_class = _ShortLoops


class EntryCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        ours = {
            typed_passes.NopythonTypeInference: _TypesWithViews,
            typed_passes.NativeLowering: _Lowering,
        }
        pipeline.passes = [(ours.get(step, step), title) for step, title in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


class _ForLinking(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        options = {"opt": 1, "loop_vectorize": False, "slp_vectorize": False}
        manager, builder = self._codegen._module_pass_manager(**options)
        manager.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(EntryCompiler):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.targetctx = state.targetctx.subtarget()
        state.library = _ForLinking(state.targetctx.codegen(), state.func_id.func_qualname)
        state.targetctx.get_executable = lambda library, function, environment: function
        return super().define_pipelines()


class DisjointCompiler(HelperCompiler):
    def define_pipelines(self) -> list[Any]:
        self.state.flags.noalias = True
        return super().define_pipelines()


class Helper(registry.CPUDispatcher):
    """A function that only compiled code can call."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version serves every constant, where Numba would compile one for each."""
        return super().get_call_template([types.unliteral(kind) for kind in args], kws)

    def add_overload(self, compiled: Any) -> None:
        self.overloads[tuple(compiled.signature.args)] = compiled

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"{self.py_func.__name__} can be called only from compiled code")
