"""An outside dialect: one op on the wurst dialect's base class, and some that know nothing of it."""

from xdsl.dialects.builtin import IntAttr
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from wurst_dialect.ops import PureOp


@irdl_op_definition
class Max(PureOp):
    name = "my.max"
    a = operand_def()
    b = operand_def()
    r = result_def()

    def verify_(self):
        if "broken" in self.attributes:
            raise VerifyException("it is broken")


@irdl_op_definition
class Answer(IRDLOperation, HasFolderInterface):
    name = "my.answer"
    r = result_def()
    traits = traits_def(Pure())

    def fold(self):
        return (IntAttr(42),)


My = Dialect("my", [Max, Answer], [])
