// Moodle often tells us no time zone. The instructor's own is then a better start than UTC.
{
  const menu = document.getElementById("timezone");
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (menu.value === "UTC" && [...menu.options].some(({ value }) => value === own)) menu.value = own;
}
