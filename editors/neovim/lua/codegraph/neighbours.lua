-- Neovim merges the answers of all servers, so beside a language's own server each definition would
-- come twice. Ours gives way, by buffer and by method: it still serves what the other one lacks.
local M = {}

local NAVIGATION = {
    ['textDocument/declaration'] = true,
    ['textDocument/definition'] = true,
    ['textDocument/documentHighlight'] = true,
    ['textDocument/documentSymbol'] = true,
    ['textDocument/implementation'] = true,
    ['textDocument/prepareCallHierarchy'] = true,
    ['textDocument/prepareTypeHierarchy'] = true,
    ['textDocument/references'] = true,
    ['textDocument/rename'] = true,
    ['textDocument/typeDefinition'] = true,
    ['workspace/symbol'] = true,
}

---@type table<vim.lsp.Client, boolean>
local adapted = setmetatable({}, { __mode = 'k' })

--- A server that has no definitions is a linter or the like, and no language's own.
---@param method string
---@param buffer? integer
---@return boolean
local function another_serves(method, buffer)
    buffer = type(buffer) == 'number' and buffer or 0
    return vim.iter(vim.lsp.get_clients({ bufnr = buffer })):any(function(other)
        return other.name ~= 'codegraph'
            and other:supports_method('textDocument/definition', buffer)
            and other:supports_method(method, buffer)
    end)
end

---@param uri string
---@return boolean
local function another_mends_imports(uri)
    local filetype = vim.filetype.match({ filename = vim.uri_to_fname(uri) })
    return vim.iter(vim.lsp.get_clients()):any(function(other)
        local filetypes = (other.config --[[@as vim.lsp.Config]]).filetypes or {}
        return other.name ~= 'codegraph'
            and vim.tbl_get(other.server_capabilities, 'workspace', 'fileOperations', 'willRename')
            and vim.list_contains(filetypes, filetype)
    end)
end

--- File managers ask every server before they move a file, and apply all the answers.
---@param handler lsp.Handler
---@return lsp.Handler
local function without_doubled_edits(handler)
    return function(err, edit, ...)
        for uri in pairs(edit and edit.changes or {}) do
            edit.changes[uri] = not another_mends_imports(uri) and edit.changes[uri] or nil
        end
        if edit and edit.documentChanges then
            edit.documentChanges = vim.tbl_filter(function(change)
                return not another_mends_imports(change.oldUri or change.textDocument.uri)
            end, edit.documentChanges)
        end
        return handler(err, edit, ...)
    end
end

--- Neovim has no hook for this, so two of the client's own methods are wrapped.
---@param client vim.lsp.Client
function M.give_way(client)
    if adapted[client] then
        return
    end
    adapted[client] = true
    local supports_method, request = client.supports_method, client.request

    ---@diagnostic disable-next-line: duplicate-set-field
    function client:supports_method(method, buffer)
        return supports_method(self, method, buffer)
            and not (NAVIGATION[method] and another_serves(method, buffer))
    end

    ---@diagnostic disable-next-line: duplicate-set-field
    function client:request(method, params, handler, buffer)
        if method == 'textDocument/hover' and another_serves(method, buffer) then
            params = vim.tbl_extend('force', params, { brief = true })
        elseif method == 'workspace/willRenameFiles' and handler then
            handler = without_doubled_edits(handler)
        end
        return request(self, method, params, handler, buffer)
    end
end

return M
