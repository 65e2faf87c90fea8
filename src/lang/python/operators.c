/* operators.c: operators, and the special methods that they and the built-in functions call. */
#include "lang/python/python.h"

static const word_pair unary[] = {{"+", "__pos__"}, {"-", "__neg__"}, {"~", "__invert__"}, {0}};

static const word_pair binary[] = {
    {"+", "__add__"},     {"-", "__sub__"},
    {"*", "__mul__"},     {"/", "__truediv__"},
    {"%", "__mod__"},     {"**", "__pow__"},
    {"@", "__matmul__"},  {"//", "__floordiv__"},
    {"&", "__and__"},     {"|", "__or__"},
    {"^", "__xor__"},     {"<<", "__lshift__"},
    {">>", "__rshift__"}, {0},
};

static const word_pair comparisons[] = {
    {"==", "__eq__"},
    {"!=", "__ne__ __eq__"},
    {"<", "__lt__"},
    {">", "__gt__"},
    {"<=", "__le__"},
    {">=", "__ge__"},
    {0},
};

static const char membership[] = "__contains__ __iter__";
const char python_truth[] = "__bool__ __len__";
const char python_text[] = "__format__ __str__ __repr__";

static const word_pair builtins[] = {
    {"abs", "__abs__"},           {"all", "__iter__"},           {"any", "__iter__"},
    {"bool", python_truth},       {"bytes", "__bytes__"},        {"enumerate", "__iter__"},
    {"float", "__float__"},       {"format", python_text},       {"hash", "__hash__"},
    {"int", "__int__ __index__"}, {"iter", "__iter__"},          {"len", "__len__"},
    {"list", "__iter__"},         {"max", "__iter__"},           {"min", "__iter__"},
    {"next", "__next__"},         {"print", "__str__ __repr__"}, {"repr", "__repr__"},
    {"reversed", "__reversed__"}, {"round", "__round__"},        {"set", "__iter__"},
    {"sorted", "__iter__"},       {"str", "__str__ __repr__"},   {"sum", "__iter__"},
    {"tuple", "__iter__"},        {"zip", "__iter__"},           {0},
};

const char *python_special_methods_of(slice builtin)
{
    return translate_word(builtins, builtin);
}

op_id python_operation(lowering *lx, const node *n)
{
    slice sign = text_of(lx, node_field(n, F_operator));
    list_id operands = lower_each(lx, n, python_expression);
    if (slice_is(sign, "%") && is_text(lx, list_nth(lx, operands, 0))) {
        imply_member_call(lx, list_nth(lx, operands, 1), python_text);
        return emit_mix(lx, n, MIX_TEXT, operands);
    }
    bool is_binary = n->kind == N_binary_operator;
    const char *method = translate_word(is_binary ? binary : unary, sign);
    if (method && is_binary && op_at(lx, list_nth(lx, operands, 0))->kind == OP_CONST)
        imply_member_call(lx, list_nth(lx, operands, 1),
                          arena_format(lx->pool, "__r%s", method + strlen("__")));
    return emit_operation(lx, is_binary && slice_is(sign, "+") ? MIX_ADD : MIX_ARITHMETIC, n->start,
                          operands, method);
}

op_id python_test(lowering *lx, const node *n)
{
    list_id operands = lower_each(lx, n, python_expression);
    op_id left = list_nth(lx, operands, 0), right = list_nth(lx, operands, 1);
    slice sign = text_of(lx, node_next(node_first(n)));
    if (n->kind == N_not_operator)
        imply_member_call(lx, left, python_truth);
    else if (slice_ends_with(sign, "in"))
        imply_member_call(lx, right, membership);
    else
        imply_member_call(lx, op_at(lx, left)->kind == OP_CONST ? right : left,
                          translate_word(comparisons, sign));
    return as_written_test(lx, emit_mix(lx, n, MIX_TEST, operands), n);
}

void python_imply_update(lowering *lx, op_id target, slice sign)
{
    const char *method = translate_word(binary, slice_cut(sign, 0, sign.len - 1));
    if (method)
        imply_member_call(lx, target,
                          arena_format(lx->pool, "__i%s %s", method + strlen("__"), method));
}
