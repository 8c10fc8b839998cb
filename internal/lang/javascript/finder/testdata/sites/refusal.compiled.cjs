// What tsc makes of a module.
const limit_1 = __importDefault(require("express-rate-limit"));
const joi_1 = __importDefault(require("joi"));
const zod_1 = require("zod");
const common_1 = require("@nestjs/common");
const unread_1 = require("./unread");

app.use((0, limit_1.default)()); // want refusal.attachment
app.get("/", (0, unread_1.can)("read"), handle); // want refusal.attachment
app.all("/admin/*", unread_1.ensureStaff); // want refusal.attachment
app.use((0, unread_1.compress)());
__decorate([(0, common_1.UseGuards)(unread_1.Guard)], Controller); // want refusal.attachment
joi_1.default.string().max(9); // want refusal.constraint
zod_1.z.email(); // want refusal.constraint
