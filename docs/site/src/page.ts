// Runs on every page of the site. Nothing large is loaded before a click asks for it.
import { keepCodeOutOfExcerpts, letWideThingsScroll, nameTheParts } from "./reading";
import "./page.css";

nameTheParts();
letWideThingsScroll();
keepCodeOutOfExcerpts();
